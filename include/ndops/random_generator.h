#pragma once

#include <bit>
#include <cstdint>

#include "ndops/data_type.h"
#include "ndops/export.h"

namespace sd::graph {

/// libnd4j's counter-based generator: a draw is a pure function of the two state words and an
/// index, so any number of threads gives the same stream.
class NDOPS_API RandomGenerator {
 public:
  explicit RandomGenerator(LongType root = 0, LongType node = 0) { setStates(root, node); }

  /// A root of 0 is taken from the clock, and a node of 0 becomes a fixed number.
  void setStates(LongType root, LongType node = 0);

  LongType rootState() const { return static_cast<LongType>(root_); }
  LongType nodeState() const { return static_cast<LongType>(node_); }

  std::uint32_t bits32(std::uint64_t index) const {
    const std::uint64_t a = root_ | ((index + 2) * (node_ + 24243287));
    const std::uint64_t b = node_ ^ ((index + 2) * (a + 723829));
    return 5 * std::rotl(0x9E3779BBU * static_cast<std::uint32_t>(a ^ b), 5);
  }

  std::uint64_t bits64(std::uint64_t index) const {
    return std::uint64_t{bits32(index)} << 32 | bits32(std::rotl(index, 32));
  }

  /// In [0, 1), with 23 random bits.
  float uniform(std::uint64_t index) const {
    return static_cast<float>(bits32(index) >> 9) * 0x1p-23F;
  }

  /// Moves to another stream, after `draws` values of this one have been used.
  void advance(std::uint64_t draws);

 private:
  std::uint64_t root_;
  std::uint64_t node_;
};

}  // namespace sd::graph
