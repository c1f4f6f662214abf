// NumPy's .npy format. Nothing here calls the library, so that it can be fuzzed alone.
#pragma once

#include <ndops/ndops.h>

#include <cstdint>
#include <string>
#include <vector>

namespace ndops::npy {

struct Layout {
  ndops_dtype dtype;
  std::vector<std::int64_t> shape;
  bool isColumnMajor;
};

struct Contents {
  Layout layout;

  /// Dense, and in this machine's byte order.
  std::vector<char> data;
};

/// Takes a whole file. Throws std::runtime_error with a reason that follows the file's name.
Contents parse(std::vector<char> file);

/// What precedes the data in a file. Throws for a dtype that the format lacks.
std::string headerFor(const Layout& layout);

}  // namespace ndops::npy
