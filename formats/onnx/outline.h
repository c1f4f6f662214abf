#pragma once

#include <string>

#include "formats/onnx/source.h"

namespace ndops::onnx {

/// What must be kept of a model to write it again: its file, unknown fields and all, but for the
/// elements of the main graph's initializers and Constant nodes. Sparse initializers become dense,
/// and the other tensors that were external come inside. parseModel reads it.
std::string outlineOf(Source& source);

/// The name of a tensor's external file, if it has one.
std::string_view locationOf(const Tensor& tensor);

}  // namespace ndops::onnx
