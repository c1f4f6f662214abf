#pragma once

#include "tools/report.h"

namespace ndops::cli {

/// Nothing for strings. Where both arrays hold the same infinity, or NaN, they count as equal.
std::optional<Deviation> deviationOf(const Array& result, const Array& exact);

}  // namespace ndops::cli
