// Arrays for the command line: made up, and taken apart for printing.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "bindings/common/conversion.h"

namespace ndops::cli {

/// Seeded values between 0 and 1, converted to `dtype`.
Array randomArray(ndops_dtype dtype, const std::vector<std::int64_t>& shape);

using Element = std::variant<bool, std::int64_t, std::uint64_t, double, std::string>;

/// The first `limit` elements, in row-major order.
std::vector<Element> elementsOf(const Array& array, std::int64_t limit);

}  // namespace ndops::cli
