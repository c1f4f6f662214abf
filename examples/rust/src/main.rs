//! Sums the rows of a matrix: `cargo run`.

mod ffi;

use std::ffi::{CStr, CString};
use std::ptr::{null, null_mut};

unsafe fn check(error: ffi::Error) -> Result<(), String> {
    if error.is_null() {
        return Ok(());
    }
    let message = CStr::from_ptr(ffi::ndops_error_message(error));
    let message = message.to_string_lossy().into_owned();
    ffi::ndops_error_free(error);
    Err(message)
}

/// The array borrows `values`, which must fill `shape`.
unsafe fn wrap(values: &mut [f32], shape: &[i64], array: &mut ffi::Array) -> Result<(), String> {
    let data = values.as_mut_ptr().cast();
    let rank = shape.len() as i32;
    let error = ffi::ndops_array_wrap(data, ffi::FLOAT32, rank, shape.as_ptr(), null(), array);
    check(error)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];
    let mut sums = [0.0; 2];
    let op = CString::new("reduce_sum")?;
    let axes = [1];

    unsafe {
        let mut arrays = [null_mut(); 2];
        wrap(&mut values, &[2, 3], &mut arrays[0])?;
        wrap(&mut sums, &[2], &mut arrays[1])?;
        let arguments = ffi::Arguments {
            inputs: arrays[..1].into(),
            outputs: arrays[1..].into(),
            ints: axes[..].into(),
            ..Default::default()
        };

        let mut call = null_mut();
        check(ffi::ndops_call_new(op.as_ptr(), &mut call))?;
        check(ffi::ndops_call_run(call, &arguments))?;

        ffi::ndops_call_free(call);
        for array in arrays {
            ffi::ndops_array_free(array);
        }
    }

    println!("{} {}", sums[0], sums[1]);
    Ok(())
}
