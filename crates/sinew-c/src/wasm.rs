//! JavaScript has no `malloc`, and needs room in the module's memory for its arguments.

use std::alloc::{Layout, alloc_zeroed, dealloc};

/// Enough for every struct of the API.
const ALIGNMENT: usize = 8;

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), ALIGNMENT).ok()
}

/// `size` bytes of zeros, or null if there is no room.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_alloc(size: usize) -> *mut u8 {
    // SAFETY: the layout is not empty.
    layout(size).map_or(std::ptr::null_mut(), |layout| unsafe { alloc_zeroed(layout) })
}

/// Frees what [`sinew_alloc`] gave for that `size`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_dealloc(memory: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !memory.is_null()) {
        // SAFETY: it was allocated with this layout.
        unsafe { dealloc(memory, layout) };
    }
}
