#pragma once

#include <algorithm>

#include "arrays/overlap.h"
#include "ndops/memory_pool.h"

namespace sd {

/// Tells which of many arrays may overlap a given one, as mayOverlap does, without trying each.
class OverlapIndex {
 public:
  explicit OverlapIndex(int capacity) { entries_.reserve(capacity); }

  void add(int id, const NDArray& array) {
    if (!array.isEmpty()) entries_.push_back(entryOf(id, array));
  }

  /// Call this between the last add and the first anyOverlapping.
  void sort() {
    std::ranges::sort(entries_, {}, &Entry::begin);
    for (std::size_t k = 1; k < entries_.size(); ++k) {
      entries_[k].reach = std::max(entries_[k].end, entries_[k - 1].reach);
    }
  }

  /// Whether `test(id)` holds for some array that may overlap `array`.
  template <class Test>
  bool anyOverlapping(const NDArray& array, const Test& test) const {
    if (array.isEmpty()) return false;

    const Entry given = entryOf(0, array);
    auto entry = std::ranges::lower_bound(entries_, given.end, {}, &Entry::begin);
    while (entry != entries_.begin() && std::prev(entry)->reach > given.begin) {
      --entry;
      if (entry->end > given.begin && test(entry->id)) return true;
    }
    return false;
  }

 private:
  struct Entry {
    LongType begin;
    LongType end;

    /// The highest end among this entry and those before it.
    LongType reach;
    int id;
  };

  static Entry entryOf(int id, const NDArray& array) {
    const LongType end = addressAt(array, array.shape().offsetsEnd());
    return {addressAt(array, array.shape().offsetsBegin()), end, end, id};
  }

  PoolVector<Entry> entries_;
};

}  // namespace sd
