//! One worker and the queries in flight to it. Each opening gets its own, so ending it frees everything.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo_events::EventListener;
use js_sys::{Array, ArrayBuffer, Function, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, MessageEvent, Worker};

use whyred_engine::queries::status::Status;
use whyred_engine::queries::warm_up::WarmUp;
use whyred_engine::queries::{self, Query, Reply, STATUS_ID};

const CRASHED: &str = "The log reader stopped unexpectedly, perhaps for lack of memory. Open the log again.";
const REFUSED: &str =
    "The browser would not start whyred's worker. A Content-Security-Policy must allow worker-src blob:.";

thread_local! {
    static START_WORKER: OnceCell<Function> = const { OnceCell::new() };
    /// Started ahead of need, so that the first rows do not wait for it.
    static SPARE: RefCell<Option<Session>> = const { RefCell::new(None) };
}

pub enum Event {
    Status(Status),
    Crashed(&'static str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// The session is over, and the reader knows why.
    Ended,
    Refused(String),
}

#[derive(Clone)]
pub struct Session(Rc<Inner>);

type Listener = Rc<dyn Fn(&Session, Event)>;

#[derive(Default)]
struct Inner {
    /// `None` once it has ended.
    worker: RefCell<Option<(Worker, [EventListener; 2])>>,
    last_id: Cell<u32>,
    waiting: RefCell<BTreeMap<u32, oneshot::Sender<Vec<u8>>>>,
    /// Buffers come back with their answers, to be used again. A message keeps its buffer until it is collected, so new
    /// ones would pile up by the hundred megabytes.
    spare: RefCell<Vec<ArrayBuffer>>,
    listener: RefCell<Option<Listener>>,
    has_answered: Cell<bool>,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub fn start_workers_with(start_worker: Function) {
    START_WORKER.with(|start| _ = start.set(start_worker));
}

pub fn prepare(start_worker: Function) {
    start_workers_with(start_worker);
    SPARE.set(Some(Session::spawn()));
}

/// Does nothing once a log has taken the spare worker.
pub fn warm_up() {
    if let Some(spare) = SPARE.with_borrow(Clone::clone) {
        wasm_bindgen_futures::spawn_local(async move { _ = spare.ask(WarmUp).await });
    }
}

impl Session {
    pub fn start(listener: impl Fn(&Self, Event) + 'static) -> Result<Self, &'static str> {
        let session = SPARE.take().unwrap_or_else(Self::spawn);
        session.0.listener.replace(Some(Rc::new(listener)));
        if session.0.worker.borrow().is_some() { Ok(session) } else { Err(REFUSED) }
    }

    /// With no listener. If it cannot start, its queries end with [`Fault::Ended`].
    pub fn spawn() -> Self {
        let session = Self(Rc::default());
        let worker = START_WORKER.with(|start| start.get()?.call0(&JsValue::NULL).ok()?.dyn_into::<Worker>().ok());
        let listen = |worker: &Worker, name| {
            let weak = Rc::downgrade(&session.0);
            EventListener::new(worker, name, move |event| {
                if let Some(inner) = weak.upgrade() {
                    Self(inner).receive(event.unchecked_ref());
                }
            })
        };
        session.0.worker.replace(worker.map(|it| (it.clone(), ["message", "error"].map(|name| listen(&it, name)))));
        session
    }

    /// Stops the worker. Its queries end with [`Fault::Ended`].
    pub fn end(&self) {
        if let Some((worker, _)) = self.0.worker.take() {
            worker.terminate();
        }
        self.0.waiting.take();
    }

    pub async fn ask<Q: Query>(&self, query: Q) -> Result<Q::Answer, Fault> {
        self.ask_with(query, &[]).await
    }

    /// The worker finds `blobs` among its engine's sources.
    pub async fn ask_with<Q: Query>(&self, query: Q, blobs: &[Blob]) -> Result<Q::Answer, Fault> {
        let (query, sources) = (queries::encode(&query), blobs.iter().collect());
        loop {
            if let Some(answer) = answer::<Q>(self.send(queries::name::<Q>(), &query, &sources, &Array::new())).await? {
                return Ok(answer);
            }
        }
    }

    /// The same for `bytes`, with `None` for any fault. It is sent at once, so that the two workers can work side by side.
    pub fn ask_about<Q: Query>(&self, query: &Q, bytes: &[u8]) -> impl Future<Output = Option<Q::Answer>> + use<Q> {
        let (length, mut spare) = (bytes.len() as u32, self.0.spare.borrow_mut());
        let fitting = spare.iter().position(|buffer| buffer.byte_length() >= length).map(|at| spare.swap_remove(at));
        let buffer = fitting.unwrap_or_else(|| ArrayBuffer::new(length.next_power_of_two()));
        let copy = Uint8Array::new_with_byte_offset_and_length(&buffer, 0, length);
        copy.copy_from(bytes);
        let (sources, moved) = (Array::of1(&copy), Array::of1(&buffer));
        let reply = self.send(queries::name::<Q>(), &queries::encode(query), &sources, &moved);
        async { answer::<Q>(reply).await.ok()? }
    }

    fn send(&self, name: &str, query: &[u8], sources: &Array, moved: &Array) -> oneshot::Receiver<Vec<u8>> {
        let (sender, receiver) = oneshot::channel();
        let id = self.0.last_id.get() + 1;
        self.0.last_id.set(id);
        let message = Array::of4(&id.into(), &name.into(), &Uint8Array::from(query), sources);
        let is_sent = |(worker, _): &(Worker, _)| worker.post_message_with_transfer(&message, moved).is_ok();
        if self.0.worker.borrow().as_ref().is_some_and(is_sent) {
            self.0.waiting.borrow_mut().insert(id, sender);
        }
        receiver
    }

    fn receive(&self, event: &MessageEvent) {
        if event.type_() == "error" {
            self.end();
            return self.tell(Event::Crashed(if self.0.has_answered.get() { CRASHED } else { REFUSED }));
        }
        self.0.has_answered.set(true);
        let message: Array = event.data().unchecked_into();
        let bytes = message.get(1).unchecked_into::<Uint8Array>().to_vec();
        self.0.spare.borrow_mut().extend(message.iter().skip(2).map(JsCast::unchecked_into::<ArrayBuffer>));
        match message.get(0).as_f64().unwrap_or_default() as u32 {
            STATUS_ID => queries::decode(&bytes).into_iter().for_each(|status| self.tell(Event::Status(status))),
            id => _ = self.0.waiting.borrow_mut().remove(&id).map(|sender| sender.send(bytes)),
        }
    }

    fn tell(&self, event: Event) {
        let listener = self.0.listener.borrow().clone();
        if let Some(listener) = listener {
            listener(self, event);
        }
    }
}

async fn answer<Q: Query>(reply: oneshot::Receiver<Vec<u8>>) -> Result<Option<Q::Answer>, Fault> {
    queries::decode::<Reply<Q::Answer>>(&reply.await.or(Err(Fault::Ended))?).flatten().map_err(Fault::Refused)
}
