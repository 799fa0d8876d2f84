//! More workers for a run of many jobs, or a long search. They are this worker's own, so they end with it.
//!
//! What no helper has room for is done here, and so is the work of one that has failed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use whyred_engine::engine::Engine;
use whyred_engine::queries::Query;
use whyred_engine::queries::helping::Prepare;
use whyred_engine::workspace::work_of;

use super::{ENGINE, wake};
use crate::browser::session::Session;

/// Each has its own memory, and this worker cannot unpack for more.
const MOST_HELPERS: u32 = 3;
/// Enough that a helper does not run dry while this worker is busy with a log of its own.
const QUEUED_WORK: u64 = 4 << 20;

thread_local! {
    pub static CORES: Cell<u32> = const { Cell::new(1) };
    static HELPERS: RefCell<Vec<Rc<Helper>>> = const { RefCell::new(Vec::new()) };
}

struct Helper {
    session: Session,
    /// Not until it is prepared, and never again once it has failed.
    is_fit: Cell<bool>,
    queued: Cell<u64>,
}

/// Call this after each step of the engine.
pub fn lend_log() -> Option<()> {
    let helper = with_room()?;
    let (mut loan, request, text) = ENGINE.with_borrow_mut(|engine| engine.workspace.lend_copy())?;
    let findings = helper.ask(&request, &text, work_of(loan.log.size()));
    spawn_local(async move {
        match findings.await {
            Some(findings) => loan.log.adopt(findings),
            None => loan.log.stop(),
        }
        ENGINE.with_borrow_mut(|engine| engine.workspace.take_back(loan));
        wake();
    });
    Some(())
}

/// It takes the place of a step, so that reading ahead keeps pace.
pub fn lend_search() -> Option<()> {
    let helper = with_room()?;
    let loan = ENGINE.with_borrow_mut(Engine::lend_search)?;
    let hits = helper.ask(&loan.request, &loan.text, loan.text.len() as u64);
    spawn_local(async move {
        loan.give_back(hits.await);
        wake();
    });
    Some(())
}

/// Frees their memory, unless one is at work.
pub fn end() {
    if HELPERS.with_borrow(|helpers| helpers.iter().all(|helper| helper.queued.get() == 0)) {
        HELPERS.take().iter().for_each(|helper| helper.session.end());
    }
}

fn with_room() -> Option<Rc<Helper>> {
    if HELPERS.with_borrow(Vec::is_empty) && CORES.get() > 1 && ENGINE.with_borrow(Engine::wants_help) {
        HELPERS.set((1..CORES.get().min(MOST_HELPERS + 1)).map(|_| start()).collect());
    }
    let has_room = |helper: &&Rc<Helper>| helper.is_fit.get() && helper.queued.get() < QUEUED_WORK;
    HELPERS.with_borrow(|helpers| helpers.iter().filter(has_room).min_by_key(|helper| helper.queued.get()).cloned())
}

fn start() -> Rc<Helper> {
    let helper = Rc::new(Helper { session: Session::spawn(), is_fit: Cell::new(false), queued: Cell::new(0) });
    let (starting, rules) = (helper.clone(), ENGINE.with_borrow(|engine| engine.rules.clone()));
    spawn_local(async move { starting.is_fit.set(starting.session.ask(Prepare(rules)).await.is_ok()) });
    helper
}

impl Helper {
    /// Sends the query at once. It counts as `work` until it is answered.
    fn ask<Q: Query>(
        self: Rc<Self>,
        query: &Q,
        text: &[u8],
        work: u64,
    ) -> impl Future<Output = Option<Q::Answer>> + use<Q> {
        let answer = self.session.ask_about(query, text);
        self.queued.update(|queued| queued + work);
        async move {
            let answer = answer.await;
            self.queued.update(|queued| queued - work);
            self.is_fit.update(|is_fit| is_fit && answer.is_some());
            answer
        }
    }
}
