#pragma once

#include <random>

#include "arrays/private_pool.h"
#include "ndops/context.h"

namespace sd::engine {

struct GraphRun;

/// What one thread needs to run a model or a graph.
struct Session {
  Session() {
    std::random_device entropy;
    block.setRng(graph::RandomGenerator(LongType{entropy()} << 31 | 1, entropy()));
  }

  /// Keeps the buffers that the latest run had a use for.
  PrivatePool pool;

  /// Carries each call in turn, and the generator from one to the next.
  graph::Context block;

  /// Whether every value must have the layout and shape that an eager call would give it, as a
  /// graph built by hand promises. Then only row-major arrays are viewed, overwritten or fused.
  bool keepsEagerLayouts = false;

  /// Null in a model.
  GraphRun* graphRun = nullptr;
};

}  // namespace sd::engine
