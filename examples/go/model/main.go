// Runs the model that ../../python/make_model.py writes: go run ./model sums.onnx
package main

/*
#cgo pkg-config: ndops-c
#include <ndops/ndops.h>
#include <stdlib.h>

// C memory may not hold Go's pointers, so the input is put together on this side.
static ndops_error* run_on(const ndops_model* model, ndops_array* x, ndops_results** results) {
  const ndops_value input = {"x", NDOPS_TENSOR, &x, 1};
  return ndops_model_run(model, &input, 1, NULL, 0, 0, results);
}
*/
import "C"

import (
	"fmt"
	"log"
	"os"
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
	if len(os.Args) != 2 {
		log.Fatal("expected the path of sums.onnx")
	}

	var model *C.ndops_model
	path := C.CString(os.Args[1])
	defer C.free(unsafe.Pointer(path))
	check(C.ndops_model_load(path, &model))
	defer C.ndops_model_free(model)

	var x *C.ndops_array
	shape := []C.int64_t{2, 3}
	check(C.ndops_array_new(C.NDOPS_FLOAT32, C.int(len(shape)), &shape[0], &x))
	defer C.ndops_array_free(x)
	copy(elements(x), []float32{1, 2, 3, 4, 5, 6})

	var results *C.ndops_results
	check(C.run_on(model, x, &results))
	defer C.ndops_results_free(results)

	sums := elements(*results.values.arrays)
	fmt.Println(sums[0], sums[1])
}
