// The Python dictionary that makes up most of a .npy file's header.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ndops::npy {

struct Dictionary {
  std::string descr;
  bool fortranOrder = false;
  std::vector<std::int64_t> shape;
};

Dictionary parseDictionary(std::string_view text);
std::string textOf(const Dictionary& dictionary);

}  // namespace ndops::npy
