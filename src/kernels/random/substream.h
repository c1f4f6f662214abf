#pragma once

#include <cstdint>

#include "ndops/random_generator.h"

namespace sd::kernels {

/// Draws for one element alone, for samplers that need an unknown number of them. They are a pure
/// function of the generator's state and the element's position, through SplitMix64.
class Substream {
 public:
  Substream(const graph::RandomGenerator& generator, LongType position)
      : state_(mix(mix(mix(generator.rootState()) + generator.nodeState()) + position)) {}

  /// In (0, 1).
  double uniform() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }

  /// In [0, limit), for a positive limit.
  LongType below(LongType limit) { return static_cast<LongType>(next() % limit); }

  double normal();

  /// Of rate 1. NaN if `shape` is negative.
  double gamma(double shape);

  /// For a finite mean of at least 10.
  double largePoisson(double mean);

 private:
  static std::uint64_t mix(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
  }

  std::uint64_t next() { return mix(state_ += 0x9E3779B97F4A7C15U); }

  std::uint64_t state_;
};

}  // namespace sd::kernels
