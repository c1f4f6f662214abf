// Elements of every dtype as unsigned keys that compare as they do, so that one sort serves all.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/sorting/sort.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

struct Ranked {
  Ranked() {}  // NOLINT(modernize-use-equals-default): growing a list need not zero it
  Ranked(std::uint64_t itsKey, LongType itsPosition) : key(itsKey), position(itsPosition) {}

  bool operator<(const Ranked& other) const {
    return key != other.key ? key < other.key : position < other.position;
  }

  std::uint64_t key;
  LongType position;
};

using Ranking = PoolVector<Ranked>;

class Ranker {
 public:
  Ranker(DataType type, SortOrder order);

  /// Replaces `ranking` with `count` dense elements.
  void rank(const std::byte* elements, LongType count, Ranking& ranking) const;

  /// Sorts what rank() gave. `spare` is scratch.
  void sort(Ranking& ranking, Ranking& spare) const;

 private:
  DataType type_;
  std::uint64_t signBit_;
  std::uint64_t infinity_;
  std::uint64_t flip_;
};

/// Copies the dense `elements` that the first `count` of `ranking` name to `target`, in its order.
void gatherRanked(const std::byte* elements, DataType type, const Ranked* ranking, LongType count,
                  std::byte* target);

}  // namespace sd::kernels
