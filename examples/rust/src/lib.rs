//! What the two examples share.

pub mod ffi;

use std::ffi::CStr;
use std::ptr::null;

/// # Safety
/// `error` must be what a function of ndops.h has just returned.
pub unsafe fn check(error: ffi::Error) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    let message = CStr::from_ptr(ffi::ndops_error_message(error));
    let message = message.to_string_lossy().into_owned();
    ffi::ndops_error_free(error);
    Err(message)
}

/// # Safety
/// The array borrows `values`, which must fill `shape`.
pub unsafe fn wrap(
    values: &mut [f32],
    shape: &[i64],
    array: &mut ffi::Array,
) -> Result<(), String> {
    let data = values.as_mut_ptr().cast();
    let rank = shape.len() as i32;
    let error = ffi::ndops_array_wrap(data, ffi::FLOAT32, rank, shape.as_ptr(), null(), array);
    check(error)
}
