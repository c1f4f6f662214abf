// Arrays for the command line: made up, and taken apart for printing.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "bindings/common/conversion.h"

namespace ndops::cli {

struct ShapedAs {
  ndops_dtype dtype;
  std::vector<std::int64_t> shape;
};

/// What a text such as "64x64" or "int32:100" stands for, and nothing for any other.
std::optional<ShapedAs> shapeIn(const std::string& text, ndops_dtype usualDtype);

/// Seeded values between 0 and 1, converted to `dtype`.
Array randomArray(ndops_dtype dtype, const std::vector<std::int64_t>& shape);

/// Such as "float32 [2, 3]".
std::string textOf(const Array& array);

/// Such as "optional sequence of float32 [batch, ?, 3]".
std::string textOf(const ndops_port& port);

using Element = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

/// The first `limit` elements, in row-major order.
std::vector<Element> elementsOf(const Array& array, std::int64_t limit);

}  // namespace ndops::cli
