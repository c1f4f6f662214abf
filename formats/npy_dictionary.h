// The Python dictionary that makes up most of a .npy file's header.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndops::npy {

struct Dictionary {
  std::string descr;
  std::optional<bool> fortranOrder;
  std::optional<std::vector<std::int64_t>> shape;
};

/// Only `descr` must be there.
Dictionary parseDictionary(std::string_view text);

std::string textOf(const std::string& descr, bool fortranOrder,
                   const std::vector<std::int64_t>& shape);

}  // namespace ndops::npy
