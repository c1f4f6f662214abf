// Sums the rows of a matrix: go run .
package main

/*
#cgo pkg-config: ndops-c
#include <ndops/ndops.h>
#include <stdlib.h>

// C memory may not hold Go's pointers, so the arguments are put together on this side.
static ndops_error* run_along(ndops_call* call, ndops_array* x, int64_t axis) {
  const ndops_arguments arguments = {.inputs = &x, .input_count = 1, .ints = &axis, .int_count = 1};
  return ndops_call_run(call, &arguments);
}
*/
import "C"

import (
	"fmt"
	"log"
	"unsafe"
)

func check(err *C.ndops_error) {
	if err != nil {
		log.Fatal(C.GoString(C.ndops_error_message(err)))
	}
}

// elements shares the memory of a dense float32 array.
func elements(array *C.ndops_array) []float32 {
	return unsafe.Slice((*float32)(C.ndops_array_data(array)), C.ndops_array_size(array))
}

func main() {
	var x, sums *C.ndops_array
	shape := []C.int64_t{2, 3}
	check(C.ndops_array_new(C.NDOPS_FLOAT32, C.int(len(shape)), &shape[0], &x))
	defer C.ndops_array_free(x)
	copy(elements(x), []float32{1, 2, 3, 4, 5, 6})

	var call *C.ndops_call
	op := C.CString("reduce_sum")
	defer C.free(unsafe.Pointer(op))
	check(C.ndops_call_new(op, &call))
	defer C.ndops_call_free(call)

	check(C.run_along(call, x, 1))
	check(C.ndops_call_output(call, 0, &sums))
	defer C.ndops_array_free(sums)

	fmt.Println(elements(sums)[0], elements(sums)[1])
}
