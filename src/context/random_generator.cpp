#include "ndops/random_generator.h"

#include <chrono>

namespace sd::graph {

void RandomGenerator::setStates(LongType root, LongType node) {
  constexpr LongType kDefaultNode = 1298567341;

  // Nanoseconds, so that two unseeded calls in a row do not draw the same values.
  const auto now = [] { return std::chrono::system_clock::now().time_since_epoch().count(); };
  root_ = root != 0 ? root : now();
  node_ = node != 0 ? node : kDefaultNode;
}

void RandomGenerator::advance(std::uint64_t draws) {
  const auto low = static_cast<std::uint32_t>(node_);
  const std::uint32_t mixed = low ^ static_cast<std::uint32_t>(node_ >> 32);
  const std::uint32_t newLow = std::rotl(low, 26) ^ mixed ^ (mixed << 9);
  node_ = (std::uint64_t{std::rotl(mixed, 13)} << 32 | newLow) ^ draws ^ 0xDEADBEEFU;
}

}  // namespace sd::graph
