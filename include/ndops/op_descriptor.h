#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "ndops/data_type.h"
#include "ndops/export.h"

namespace sd::ops {

/// Which *_OP_IMPL macro made an op. It decides where the output shapes come from.
enum class OpKind {
  Custom,
  Configurable,
  Broadcastable,
  BroadcastableBool,
  Boolean,
  List,
  Reduction,
  Divergent,
  Logic,
};

/// The parameters of an *_OP_IMPL macro. A count of -1 means at least one, and -2 any number.
struct OpSignature {
  const char* name;
  OpKind kind;
  int inputs;
  int outputs;
  bool allowsInplace;
  int floatArgs;
  int intArgs;
};

/// The dtypes that one input or output may have. An empty set admits all.
class TypeSet {
 public:
  TypeSet() = default;

  TypeSet(std::initializer_list<DataType> types) {
    for (const DataType type : types) insert(type);
  }

  TypeSet(const std::vector<DataType>& types) {
    for (const DataType type : types) insert(type);
  }

  void insert(DataType type) { bits_ |= bit(type); }
  bool empty() const { return bits_ == 0; }
  bool contains(DataType type) const { return (bits_ & bit(type)) != 0; }
  bool admits(DataType type) const { return empty() || (bits_ & (bit(type) | bit(ANY))) != 0; }
  bool operator==(const TypeSet&) const = default;

 private:
  // The codes differ modulo 64.
  static std::uint64_t bit(DataType type) { return std::uint64_t{1} << (type & 63); }

  std::uint64_t bits_ = 0;
};

/// An op's name, counts and dtype rules. DECLARE_TYPES chains the setters. The rules only refuse:
/// they never choose or convert a dtype.
class NDOPS_API OpDescriptor {
 public:
  explicit OpDescriptor(const OpSignature& signature);

  const std::string* getOpName() const { return &name_; }
  LongType getHash() const { return hash_; }
  OpKind kind() const { return signature_.kind; }
  int getNumberOfInputs() const { return signature_.inputs; }
  int getNumberOfOutputs() const { return signature_.outputs; }
  int getNumberOfTArgs() const { return signature_.floatArgs; }
  int getNumberOfIArgs() const { return signature_.intArgs; }
  bool allowsInplace() const { return signature_.allowsInplace; }
  bool isDivergent() const { return kind() == OpKind::Divergent; }
  bool isSameMode() const { return sameMode_; }
  bool isAliasSafe() const { return aliasSafe_; }

  /// Without an index, the rule for all inputs that have none of their own. With an index, a list
  /// replaces the rule and a single dtype is added to it.
  OpDescriptor* setAllowedInputTypes(TypeSet types);
  OpDescriptor* setAllowedInputTypes(DataType type) { return setAllowedInputTypes(TypeSet{type}); }
  OpDescriptor* setAllowedInputTypes(int index, std::initializer_list<DataType> types);
  OpDescriptor* setAllowedInputTypes(int index, TypeSet types);
  OpDescriptor* setAllowedInputTypes(int index, DataType type);
  OpDescriptor* setInputType(int index, DataType type);

  /// The same for outputs, where INHERIT means the dtype of some input.
  OpDescriptor* setAllowedOutputTypes(TypeSet types);
  OpDescriptor* setAllowedOutputTypes(DataType type) {
    return setAllowedOutputTypes(TypeSet{type});
  }
  OpDescriptor* setAllowedOutputTypes(int index, std::initializer_list<DataType> types);
  OpDescriptor* setAllowedOutputTypes(int index, TypeSet types);
  OpDescriptor* setAllowedOutputTypes(int index, DataType type);
  OpDescriptor* setOutputType(int index, DataType type);

  /// Output k must have the dtype of input k, or of input 0 if there is no input k.
  OpDescriptor* setSameMode(bool sameMode);

  /// Whether the body is right when an output is the very same array as an input. If it is not,
  /// such an input is copied first. By default true of in-place and broadcastable ops.
  OpDescriptor* setAliasSafe(bool aliasSafe);

  /// Has no effect, as in libnd4j.
  OpDescriptor* allowOverride(bool) { return this; }

  TypeSet inputTypes(int index) const { return inputs_.at(index); }
  TypeSet outputTypes(int index) const { return outputs_.at(index); }
  bool outputInherits(int index) const {
    return outputs_.general.contains(INHERIT) || outputs_.at(index).contains(INHERIT);
  }

 private:
  struct Rules {
    TypeSet general;
    std::vector<TypeSet> byIndex;

    TypeSet& own(int index);

    TypeSet at(int index) const {
      const bool hasOwn = static_cast<std::size_t>(index) < byIndex.size();
      return hasOwn && !byIndex[index].empty() ? byIndex[index] : general;
    }
  };

  OpSignature signature_;
  std::string name_;
  LongType hash_;
  Rules inputs_;
  Rules outputs_;
  bool sameMode_ = false;
  bool aliasSafe_;
};

}  // namespace sd::ops
