// A file's tensors as arrays.
#pragma once

#include "formats/onnx/proto.h"
#include "formats/onnx/source.h"
#include "ndops/ndarray.h"

namespace sd::engine {

NDArray readTensor(const ndops::onnx::Tensor& tensor, ndops::onnx::Source& source);
NDArray readTensor(const ndops::onnx::SparseTensor& tensor, ndops::onnx::Source& source);

}  // namespace sd::engine
