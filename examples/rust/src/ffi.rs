//! The part of ndops.h that the examples use. bindgen can write the whole.

use std::os::raw::{c_char, c_int, c_void};

pub const FLOAT32: i32 = 5;
pub const TENSOR: i32 = 1;

pub type Error = *mut c_void;
pub type Array = *mut c_void;
pub type Call = *mut c_void;
pub type Model = *mut c_void;

/// One of the pairs of a pointer and a count in `ndops_arguments`.
#[repr(C)]
pub struct List<T>(*const T, usize);

impl<T> From<&[T]> for List<T> {
    fn from(values: &[T]) -> Self {
        List(values.as_ptr(), values.len())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        List(std::ptr::null(), 0)
    }
}

#[repr(C)]
#[derive(Default)]
pub struct Arguments {
    pub inputs: List<Array>,
    pub outputs: List<Array>,
    pub floats: List<f64>,
    pub ints: List<i64>,
    pub bools: List<bool>,
    pub dtypes: List<i32>,
}

#[repr(C)]
pub struct Value {
    pub name: *const c_char,
    pub kind: i32,
    pub arrays: *const Array,
    pub count: usize,
}

/// The first fields of `ndops_results`.
#[repr(C)]
pub struct Results {
    pub values: *const Value,
    pub count: usize,
}

extern "C" {
    pub fn ndops_error_message(error: Error) -> *const c_char;
    pub fn ndops_error_free(error: Error);
    pub fn ndops_array_wrap(
        data: *mut c_void,
        dtype: i32,
        rank: c_int,
        shape: *const i64,
        strides: *const i64,
        array: &mut Array,
    ) -> Error;
    pub fn ndops_array_data(array: Array) -> *mut c_void;
    pub fn ndops_array_size(array: Array) -> i64;
    pub fn ndops_array_free(array: Array);
    pub fn ndops_call_new(op_name: *const c_char, call: &mut Call) -> Error;
    pub fn ndops_call_run(call: Call, arguments: &Arguments) -> Error;
    pub fn ndops_call_free(call: Call);
    pub fn ndops_model_load(path: *const c_char, model: &mut Model) -> Error;
    pub fn ndops_model_run(
        model: Model,
        inputs: *const Value,
        input_count: usize,
        outputs: *const *const c_char,
        output_count: usize,
        flags: c_int,
        results: &mut *mut Results,
    ) -> Error;
    pub fn ndops_model_free(model: Model);
    pub fn ndops_results_free(results: *mut Results);
}
