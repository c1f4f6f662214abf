// The header of a .npy file: the text of a Python dictionary.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ndops::npy {

struct Header {
  std::string descr;
  bool fortranOrder = false;
  std::vector<std::int64_t> shape;
};

Header parseHeader(std::string_view text);
std::string textOf(const Header& header);

}  // namespace ndops::npy
