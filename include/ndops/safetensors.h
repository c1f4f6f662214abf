// Arrays by name, in safetensors files. See docs/graphs.md.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "ndops/export.h"
#include "ndops/ndarray.h"

namespace sd {

/// The copy of an NDArray copies its elements, so fill this with views.
struct NamedArrays {
  std::vector<std::pair<std::string, NDArray>> arrays = {};
  std::vector<std::pair<std::string, std::string>> metadata = {};
};

/// Reads the arrays into memory of their own, in the order of the file's header.
NDOPS_API NamedArrays readSafetensors(const std::filesystem::path& file);

/// Takes arrays of numbers or bools in any layout. A failure leaves the old file as it was.
NDOPS_API void writeSafetensors(const std::filesystem::path& file, const NamedArrays& contents);

}  // namespace sd
