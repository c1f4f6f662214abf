// NumPy's .npy format. Nothing here calls the library, so that it can be fuzzed alone.
//
// A refusal is a std::runtime_error with a reason that can follow the file's name: "it is empty".
#pragma once

#include <ndops/ndops.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ndops::npy {

struct Layout {
  /// The codes are those of sd::DataType too.
  ndops_dtype dtype;
  std::vector<std::int64_t> shape;
  bool isColumnMajor;
};

struct Header {
  Layout layout;
  int elementSize;

  /// Whether the file's byte order is not this machine's.
  bool isByteSwapped;

  std::size_t dataOffset;
  std::size_t dataSize;
};

struct Contents {
  Layout layout;

  /// Dense, and in this machine's byte order.
  std::vector<char> data;
};

/// The size of the header, from a file's first kPreambleSize bytes. It is for a caller that has
/// only the address of a file in memory.
std::size_t headerSize(std::string_view start);
inline constexpr std::size_t kPreambleSize = 12;

/// Takes the start of a file, and reads no further than the header.
Header parseHeader(std::string_view start);

/// The same for the dtype alone, which must be in this machine's byte order.
ndops_dtype parseNativeDtype(std::string_view start);

/// Takes a whole file.
Contents parse(std::vector<char> file);

/// What precedes the data in a file. Throws for a dtype that the format lacks.
std::string headerFor(const Layout& layout);

}  // namespace ndops::npy
