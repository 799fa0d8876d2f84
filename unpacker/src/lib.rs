//! Unpacks the viewer's module for `static/boot.js`. As xz it is over a quarter smaller than as gzip, which is all
//! that every browser can unpack by itself.
#![allow(unsafe_code, reason = "only to name the exports")]

use std::cell::RefCell;

use xz4rust::{DICT_SIZE_MAX, DICT_SIZE_MIN, XzDecoder};

thread_local! {
    static BYTES: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where the caller is to write the packed bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(packed_length: usize) -> *mut u8 {
    BYTES.set(vec![0; packed_length]);
    BYTES.with_borrow_mut(|bytes| bytes.as_mut_ptr())
}

/// Where the unpacked bytes are. Null if they are damaged.
#[unsafe(no_mangle)]
pub extern "C" fn unpack(length: usize) -> *const u8 {
    // The decoder goes on to the checksum only while it has room to write.
    let packed = BYTES.replace(vec![0; length + 1]);
    BYTES.with_borrow_mut(|bytes| {
        let decoded = XzDecoder::in_heap_with_alloc_dict_size(DICT_SIZE_MIN, DICT_SIZE_MAX).decode(&packed, bytes);
        if decoded.is_ok_and(|decoded| decoded.is_end_of_stream()) { bytes.as_ptr() } else { std::ptr::null() }
    })
}
