#include "registry/op_table.h"

#include "ndops/op_registrator.h"

namespace sd::ops {

OpTable::Entry::Entry(std::string_view name, DeclarableOp* op)
    : name(name), hash(hashOfName(name)), op(op) {}

OpTable::OpTable() : slots_(&generations_.emplace_back(2048)) {}

OpTable& OpTable::instance() {
  // Never destroyed: the host's threads may still call ops while the process exits.
  static auto* const table = new OpTable;
  return *table;
}

void OpTable::assign(std::string_view name, DeclarableOp* op) {
  ++version_;

  if (Entry* present = find(hashOfName(name))) {
    DeclarableOp* former = present->op.exchange(op);
    if (*former->getOpName() != name) return;

    for (Entry& synonym : entries_) {
      if (synonym.op == former) synonym.op = op;
    }
    return;
  }

  if (2 * entries_.size() >= slots_.load()->size()) {
    Slots& larger = generations_.emplace_back(2 * slots_.load()->size());
    for (Entry& entry : entries_) insert(larger, entry);
    slots_ = &larger;
  }
  insert(*slots_.load(), entries_.emplace_back(name, op));
}

void OpTable::insert(Slots& slots, Entry& entry) {
  std::size_t k = entry.hash;
  while (slots[k & (slots.size() - 1)] != nullptr) ++k;
  slots[k & (slots.size() - 1)] = &entry;
}

}  // namespace sd::ops
