#pragma once

#include <atomic>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "ndops/declarable_op.h"
#include "threads/fork_safe_mutex.h"

namespace sd::ops {

/// Names and their ops. Finding one takes no lock; everything else needs `mutex`. Nothing is ever
/// removed or freed, so a reader can never meet dead memory.
class OpTable {
 public:
  struct Entry {
    Entry(std::string_view name, DeclarableOp* op);

    const std::string name;
    const LongType hash;
    std::atomic<DeclarableOp*> op;
  };

  static OpTable& instance();

  Entry* find(LongType hash) const {
    const Slots& slots = *slots_.load(std::memory_order_acquire);
    for (std::size_t k = hash;; ++k) {
      Entry* entry = slots[k & (slots.size() - 1)].load(std::memory_order_acquire);
      if (entry == nullptr || entry->hash == hash) return entry;
    }
  }

  /// Adds `name`, or gives it to another op. An op that loses its own name loses its synonyms too.
  void assign(std::string_view name, DeclarableOp* op);

  const std::deque<Entry>& entries() const { return entries_; }

  /// Grows with every change.
  int version() const { return version_; }

  ForkSafeMutex mutex;

 private:
  /// Open addressing; the size is a power of two, and at most half the slots are in use.
  using Slots = std::vector<std::atomic<Entry*>>;

  OpTable();
  static void insert(Slots& slots, Entry& entry);

  std::deque<Entry> entries_;
  std::deque<Slots> generations_;
  std::atomic<Slots*> slots_;
  int version_ = 0;
};

}  // namespace sd::ops
