#pragma once

#include "ndops/ndarray.h"

namespace sd::graph {

/// What an op that passes its inputs on, any number of them, sees in the place of a list: the
/// shapeless array, known by its address. Context::list gives the list itself.
inline NDArray& listStandIn() {
  static NDArray standIn;
  return standIn;
}

}  // namespace sd::graph
