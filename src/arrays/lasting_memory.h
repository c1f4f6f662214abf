#pragma once

#include "ndops/ndarray.h"

namespace sd {

/// An uninitialised row-major array for what is made once and read for long, such as weights. It is
/// no larger than it must be, and lies in huge pages, which it shares with its like. Its memory
/// goes back to the system with its last view.
NDArray newLastingArray(const Shape& shape);

}  // namespace sd
