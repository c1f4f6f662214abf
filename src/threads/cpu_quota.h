#pragma once

#include <filesystem>
#include <optional>

namespace sd {

/// How many processors' worth of time the process's control groups grant, rounded up; nothing if
/// they set no limit. `root` stands for "/".
std::optional<int> cpuQuota(const std::filesystem::path& root = "/");

}  // namespace sd
