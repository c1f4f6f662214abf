#include "ndops/op_registrator.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <mutex>

#include "errors/message.h"
#include "registry/op_table.h"

namespace sd::ops {
namespace {

/// One record of getAllCustomOps.
std::string recordOf(const std::string& name, const OpDescriptor& op) {
  const LongType hash = op.kind() == OpKind::Logic ? -1 : op.getHash();
  return message("{}:{}:{}:{}:{}:{}:{}:;", name, hash, op.getNumberOfInputs(),
                 op.getNumberOfOutputs(), op.allowsInplace(), op.getNumberOfTArgs(),
                 op.getNumberOfIArgs());
}

}  // namespace

OpRegistrator& OpRegistrator::getInstance() {
  static OpRegistrator registrator;
  return registrator;
}

DeclarableOp* OpRegistrator::getOperation(std::string_view name) const {
  const OpTable::Entry* entry = OpTable::instance().find(hashOfName(name));
  return entry != nullptr && entry->name == name ? entry->op.load() : nullptr;
}

DeclarableOp* OpRegistrator::getOperation(LongType hash) const {
  const OpTable::Entry* entry = OpTable::instance().find(hash);
  return entry != nullptr ? entry->op.load() : nullptr;
}

DeclarableOp& OpRegistrator::requireOperation(std::string_view name) const {
  DeclarableOp* op = getOperation(name);
  require(op != nullptr, "there is no op named '{}'", name);
  return *op;
}

DeclarableOp& OpRegistrator::requireOperation(LongType hash) const {
  DeclarableOp* op = getOperation(hash);
  require(op != nullptr, "there is no op with the hash {}", hash);
  return *op;
}

bool OpRegistrator::registerOperation(DeclarableOp* op) {
  require(op != nullptr, "the op to register is null");
  return registerOperation(op->getOpName()->c_str(), op);
}

bool OpRegistrator::registerOperation(const char* name, DeclarableOp* op) {
  require(name != nullptr && op != nullptr, "the name or the op to register is null");

  OpTable& table = OpTable::instance();
  const std::lock_guard lock(table.mutex);
  if (table.find(hashOfName(name)) != nullptr) return false;

  table.assign(name, op);
  return true;
}

int OpRegistrator::numberOfOperations() const {
  return static_cast<int>(getAllNames().size());
}

std::vector<LongType> OpRegistrator::getAllHashes() const {
  std::vector<LongType> hashes;
  for (const char* name : getAllNames()) hashes.push_back(hashOfName(name));
  return hashes;
}

std::vector<const char*> OpRegistrator::getAllNames() const {
  OpTable& table = OpTable::instance();
  const std::lock_guard lock(table.mutex);

  std::vector<const char*> names;
  for (const OpTable::Entry& entry : table.entries()) names.push_back(entry.name.c_str());
  std::sort(names.begin(), names.end(),
            [](const char* a, const char* b) { return std::strcmp(a, b) < 0; });
  return names;
}

const char* OpRegistrator::getAllCustomOperations() {
  OpTable& table = OpTable::instance();
  const std::lock_guard lock(table.mutex);

  // Callers may still be reading an earlier listing.
  static auto* const listings = new std::deque<std::string>;
  static int listedVersion = -1;
  if (listedVersion != table.version()) {
    std::string listing;
    for (const OpTable::Entry& entry : table.entries()) {
      listing += recordOf(entry.name, entry.op.load()->signature());
    }
    listings->push_back(std::move(listing));
    listedVersion = table.version();
  }
  return listings->back().c_str();
}

}  // namespace sd::ops
