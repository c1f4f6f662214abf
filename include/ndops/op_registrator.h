#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ndops/declarable_op.h"
#include "ndops/export.h"

namespace sd::ops {

/// libnd4j's hash of an op's name.
NDOPS_API LongType hashOfName(std::string_view name);

/// The process's table of ops, by name and by hash. Lookups take no lock, and an op that has been
/// registered lives as long as the process.
class NDOPS_API OpRegistrator {
 public:
  static OpRegistrator& getInstance();

  /// Null if there is no such op.
  DeclarableOp* getOperation(std::string_view name) const;
  DeclarableOp* getOperation(LongType hash) const;

  /// The same, but throwing.
  DeclarableOp& requireOperation(std::string_view name) const;
  DeclarableOp& requireOperation(LongType hash) const;

  /// Takes ownership of `op`, unless its name is taken and the answer is false.
  bool registerOperation(DeclarableOp* op);

  /// Gives `op` one more name. False if that is taken.
  bool registerOperation(const char* name, DeclarableOp* op);

  /// These count synonyms too. Names are sorted.
  int numberOfOperations() const;
  std::vector<LongType> getAllHashes() const;
  std::vector<const char*> getAllNames() const;

  /// The listing that getAllCustomOps returns. It stays valid, and is made anew after a change.
  const char* getAllCustomOperations();

 private:
  OpRegistrator() = default;
};

/// Loads a shared library of ops for good. If one of its names is taken, it throws and registers
/// none of them, unless `takeOver` lets them replace the present ops.
NDOPS_API void loadPlugin(const std::string& path, bool takeOver = false);

}  // namespace sd::ops
