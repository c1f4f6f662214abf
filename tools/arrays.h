// Arrays for the command line: from files, made up, and taken apart for printing.
#pragma once

#include <deque>
#include <string>
#include <variant>
#include <vector>

#include "bindings/common/handles.h"

namespace ndops::cli {

/// Keeps the memory of the arrays that it loads.
class Loader {
 public:
  Array load(const std::string& path);

 private:
  std::deque<std::vector<char>> buffers_;
};

/// Seeded values between 0 and 1, converted to `dtype`.
Array randomArray(ndops_dtype dtype, const std::vector<std::int64_t>& shape);

/// A row-major copy.
Array converted(const Array& array, ndops_dtype dtype);

/// The shape, or [0] for the array of rank 0 that has no element.
std::vector<std::int64_t> extentsOf(const Array& array);

using Element = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

/// The first `limit` elements, in row-major order.
std::vector<Element> elementsOf(const Array& array, std::int64_t limit);

}  // namespace ndops::cli
