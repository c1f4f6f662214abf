#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ndops/export.h"
#include "ndops/ndarray.h"
#include "ndops/ndarray_list.h"
#include "ndops/random_generator.h"

namespace sd::graph {

class Execution;

enum VariableType : int { NDARRAY = 0, ARRAY_LIST = 1 };

/// A slot for an array or a list. It deletes its array unless told otherwise; lists belong to the
/// VariableSpace, since several variables may refer to one.
class NDOPS_API Variable {
 public:
  explicit Variable(NDArray* array = nullptr, const char* name = nullptr, int id = 0,
                    int index = 0);
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable();

  int id() const { return id_; }
  int index() const { return index_; }
  const std::string* getName() const { return &name_; }
  VariableType variableType() const { return list_ != nullptr ? ARRAY_LIST : NDARRAY; }

  bool hasNDArray() const { return array_ != nullptr; }
  NDArray* getNDArray() const { return array_; }

  /// Replaces the contents, deleting the former array if it was owned.
  void setNDArray(NDArray* array);

  /// The same with an array of its own, which reuses the present object where it can.
  void hold(NDArray array);

  bool hasNDArrayList() const { return list_ != nullptr; }
  NDArrayList* getNDArrayList() const { return list_; }
  void setNDArrayList(NDArrayList* list);

  /// Either of markRemovable(false) and markReadOnly(true) leaves the array to its giver.
  void markRemovable(bool removable) { removable_ = removable; }
  void markReadOnly(bool readOnly) { readOnly_ = readOnly; }

 private:
  friend class VariableSpace;

  NDArray* array_;
  NDArrayList* list_ = nullptr;
  std::string name_;
  int id_;
  int index_;
  bool removable_ = true;
  bool readOnly_ = false;
};

/// Owns variables, keyed by (id, index) and by name. By convention a negative id is an input from
/// outside, and (n, k) is output k of node n. For one thread at a time.
class NDOPS_API VariableSpace {
 public:
  using Key = std::pair<int, int>;

  VariableSpace();
  VariableSpace(const VariableSpace&) = delete;
  VariableSpace& operator=(const VariableSpace&) = delete;
  ~VariableSpace();

  /// All take ownership. With an index they replace what is there; a bare id that exists is only
  /// filled if it has no array.
  Variable* putVariable(int id, int index, Variable* variable);
  Variable* putVariable(int id, int index, NDArray* array);
  Variable* putVariable(int id, Variable* variable);
  Variable* putVariable(int id, NDArray* array);

  /// Gives the variable of this name the array, and makes it, with an unused negative id, if
  /// needed.
  Variable* putVariable(const std::string& name, NDArray array);

  bool hasVariable(int id, int index = 0) const { return variables_.contains({id, index}); }
  bool hasVariable(const std::string& name) const { return named_.contains(name); }

  /// Both throw if there is no such variable.
  Variable* getVariable(int id, int index = 0) const;
  Variable* getVariable(const std::string& name) const;

  /// Makes an empty variable if there is none.
  Variable& ensureVariable(int id, int index);
  Variable& ensureVariable(const std::string& name);

  /// Takes ownership of `list`, if it has not already.
  void trackList(NDArrayList* list);

  /// Arrays that a node keeps under names of its own. stash takes ownership; unstash gives a
  /// borrowed array, or null.
  void stash(int nodeId, const std::string& name, NDArray* array);
  NDArray* unstash(int nodeId, const std::string& name) const;

  /// What the random ops of a graph draw from, and advance.
  RandomGenerator& randomGenerator() { return generator_; }

 private:
  friend class Graph;

  std::map<Key, std::unique_ptr<Variable>> variables_;
  std::map<std::string, Variable*> named_;
  std::map<std::pair<int, std::string>, std::unique_ptr<NDArray>> stashed_;
  std::vector<std::unique_ptr<NDArrayList>> lists_;
  RandomGenerator generator_;

  /// The contexts and buffers of the latest graph runs, the newest first.
  std::vector<std::shared_ptr<Execution>> executions_;
};

}  // namespace sd::graph
