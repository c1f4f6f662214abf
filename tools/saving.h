#pragma once

#include <string>
#include <vector>

#include "bindings/common/handles.h"

namespace ndops::cli {

/// Writes each array as a .npy file. No file is replaced before all of them have been written.
void saveAll(const std::vector<Array>& arrays, const std::vector<std::string>& paths);

}  // namespace ndops::cli
