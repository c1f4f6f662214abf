#pragma once

#include <random>

#include "arrays/private_pool.h"
#include "ndops/context.h"

namespace sd::engine {

/// What one thread needs to run a model.
struct Session {
  Session() {
    std::random_device entropy;
    block.setRng(graph::RandomGenerator(LongType{entropy()} << 31 | 1, entropy()));
  }

  /// Keeps the buffers that the latest run had a use for.
  PrivatePool pool;

  /// Carries each call in turn, and the generator from one to the next.
  graph::Context block;
};

}  // namespace sd::engine
