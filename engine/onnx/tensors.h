// A file's tensors as arrays.
#pragma once

#include "engine/constant.h"
#include "formats/onnx/proto.h"
#include "formats/onnx/source.h"
#include "ndops/ndarray.h"

namespace sd::engine {

/// Whether a code of TensorProto.DataType is that of integers of 2 or 4 bits.
inline bool isWidenedToBytes(int type) {
  using namespace ndops::onnx;
  return type == kInt4 || type == kUint4 || type == kInt2 || type == kUint2;
}

/// A large one stays in `source`, which must then last until the constant has left it.
std::shared_ptr<const Constant> constantOf(const ndops::onnx::Tensor& tensor,
                                           ndops::onnx::Source& source);

NDArray readTensor(const ndops::onnx::Tensor& tensor, ndops::onnx::Source& source);
NDArray readTensor(const ndops::onnx::SparseTensor& tensor, ndops::onnx::Source& source);

}  // namespace sd::engine
