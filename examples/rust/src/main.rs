//! Sums the rows of a matrix: `cargo run`.

use std::ffi::CString;
use std::ptr::null_mut;

use sums::{check, ffi, wrap};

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
