#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/constant.h"
#include "formats/safetensors.h"
#include "ndops/safetensors.h"

namespace sd::engine {

using NamedConstants = std::vector<std::pair<std::string, std::shared_ptr<const Constant>>>;

/// Reads the tensors that `wants` accepts. It sees all of them before any is read.
NamedArrays readSafetensors(const std::filesystem::path& file,
                            FunctionRef<bool(const ndops::safetensors::Tensor&)> wants);

void writeSafetensors(const std::filesystem::path& file, const NamedConstants& constants,
                      const ndops::safetensors::Metadata& metadata);

}  // namespace sd::engine
