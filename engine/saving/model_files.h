#pragma once

#include <filesystem>

#include "formats/onnx/writer.h"
#include "ndops/function_ref.h"

namespace sd::engine {

/// Writes the model that `encode` gives, with its large tensors in a second file if `isExternal`.
/// Whenever this fails or is stopped, the old model and its own second file are whole.
void writeModelFiles(const std::filesystem::path& file, bool isExternal,
                     FunctionRef<ndops::onnx::Encoding(ndops::onnx::TensorWriter&)> encode);

}  // namespace sd::engine
