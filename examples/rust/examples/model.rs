//! Runs the model that python/make_model.py writes: `cargo run --example model sums.onnx`.

use std::ffi::CString;
use std::ptr::{null, null_mut};

use sums::{check, ffi, wrap};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1);
    let path = CString::new(path.ok_or("expected the path of sums.onnx")?)?;
    let name = CString::new("x")?;
    let mut values = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

    unsafe {
        let mut model = null_mut();
        check(ffi::ndops_model_load(path.as_ptr(), &mut model))?;

        let mut x = null_mut();
        wrap(&mut values, &[2, 3], &mut x)?;
        let input = ffi::Value {
            name: name.as_ptr(),
            kind: ffi::TENSOR,
            arrays: &x,
            count: 1,
        };

        let mut results = null_mut();
        let error = ffi::ndops_model_run(model, &input, 1, null(), 0, 0, &mut results);
        check(error)?;

        let y = *(*(*results).values).arrays;
        let data = ffi::ndops_array_data(y).cast::<f32>();
        let sums = std::slice::from_raw_parts(data, ffi::ndops_array_size(y) as usize);
        println!("{} {}", sums[0], sums[1]);

        ffi::ndops_results_free(results);
        ffi::ndops_array_free(x);
        ffi::ndops_model_free(model);
    }
    Ok(())
}
