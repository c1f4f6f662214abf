#pragma once

#include <atomic>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "ndops/context.h"
#include "ndops/export.h"
#include "ndops/op_description.h"
#include "ndops/op_descriptor.h"
#include "ndops/result_set.h"
#include "ndops/shape_list.h"
#include "ndops/status.h"

namespace sd {
using graph::Context;
using graph::RandomGenerator;
using graph::Variable;
using graph::VariableSpace;
}  // namespace sd

namespace sd::ops {

/// An op. One instance serves every thread, so it holds no state of a call.
///
/// Wrong counts and dtypes come back as Status::VALIDATION, with the reason in Context::failure().
/// Every other refusal is an sd::Error whose message starts with the op's name.
class NDOPS_API DeclarableOp {
 public:
  using Arrays = std::vector<NDArray*>;
  using Floats = std::vector<double>;
  using Ints = std::vector<LongType>;
  using Bools = std::vector<bool>;
  using Dtypes = std::vector<DataType>;

  DeclarableOp(const DeclarableOp&) = delete;
  DeclarableOp& operator=(const DeclarableOp&) = delete;
  virtual ~DeclarableOp();

  OpDescriptor* getOpDescriptor();

  /// The descriptor for its name and counts alone: its dtype rules may not have been set yet.
  const OpDescriptor& signature() const { return *definition_->descriptor_; }

  const std::string* getOpName() const { return signature().getOpName(); }
  LongType getOpHash() const { return signature().getHash(); }

  /// What DESCRIBE_OP says, completed by what the op's macro implies.
  NDOPS_DESCRIPTION_LAYOUT OpDescription describe() const;

  /// Checks the call, allocates the outputs that were not supplied, and runs the body.
  Status execute(Context* block);

  /// Writes into the caller's arrays.
  Status execute(const Arrays& inputs, const Arrays& outputs, const Floats& floats = {},
                 const Ints& ints = {}, const Bools& bools = {}, const Dtypes& dtypes = {},
                 bool inplace = false);

  /// The same with a copy of `generator`.
  Status execute(const RandomGenerator& generator, const Arrays& inputs, const Arrays& outputs,
                 const Floats& floats, const Ints& ints, const Bools& bools,
                 const Dtypes& dtypes = {}, bool inplace = false, DataType type = FLOAT32);

  /// Allocates the outputs and returns them; in place, the inputs. Null inputs are dropped.
  ResultSet evaluate(const Arrays& inputs, const Floats& floats = {}, const Ints& ints = {},
                     const Bools& bools = {}, const Dtypes& dtypes = {}, bool inplace = false);

  /// One braced list of arguments, whose element type says which kind they are.
  template <class T>
  Status execute(const Arrays& inputs, const Arrays& outputs, std::initializer_list<T> list) {
    return execute(inputs, outputs, only<double>(list), only<LongType>(list), only<bool>(list),
                   only<DataType>(list));
  }

  template <class T>
  ResultSet evaluate(const Arrays& inputs, std::initializer_list<T> list) {
    return evaluate(inputs, only<double>(list), only<LongType>(list), only<bool>(list),
                    only<DataType>(list));
  }

  /// The answer of a boolean op.
  bool verify(const Arrays& inputs);

  // The same for braced inputs that are const, as a body's own are.

  using ConstArrays = std::initializer_list<const NDArray*>;

  Status execute(ConstArrays inputs, const Arrays& outputs, const Floats& floats = {},
                 const Ints& ints = {}, const Bools& bools = {}, const Dtypes& dtypes = {},
                 bool inplace = false) {
    return execute(listOf(inputs), outputs, floats, ints, bools, dtypes, inplace);
  }

  ResultSet evaluate(ConstArrays inputs, const Floats& floats = {}, const Ints& ints = {},
                     const Bools& bools = {}, const Dtypes& dtypes = {}, bool inplace = false) {
    return evaluate(listOf(inputs), floats, ints, bools, dtypes, inplace);
  }

  template <class T>
  Status execute(ConstArrays inputs, const Arrays& outputs, std::initializer_list<T> list) {
    return execute(listOf(inputs), outputs, list);
  }

  template <class T>
  ResultSet evaluate(ConstArrays inputs, std::initializer_list<T> list) {
    return evaluate(listOf(inputs), list);
  }

  bool verify(ConstArrays inputs) { return verify(listOf(inputs)); }

  /// The dense output shapes for the context's inputs, after checking their dtypes.
  std::unique_ptr<ShapeList> outputShapes(Context& block);

  /// The same for inputs of the given shapes, unchecked. The caller deletes the result.
  ShapeList* calculateOutputShape(ShapeList* inputShape, Context& block);

 protected:
  explicit DeclarableOp(const OpSignature& signature);

  /// A stand-in for the op that is registered as `name`. Throws if there is none.
  explicit DeclarableOp(const char* name);

  // What the macros define.
  virtual Status validateAndExecute(Context& block);
  virtual void registerTypes() {}
  virtual ShapeList* inferShapes(ShapeList* inputShape, Context& block);

  // For bodies in libnd4j's dialect; the macros of ndops/op_macros.h use most of them.
  static NDArray* getZ(Context& block, int index = 0) { return &block.output(index); }
  static NDArray* getNullifiedZ(Context& block, int index);
  static void storeResult(Context& block, int index, const NDArray& array);
  static void storeResult(Context& block, int index, const NDArray* array);
  static void overwriteResult(Context& block, int index, NDArray* array);
  static void overwriteResult(Context& block, int index, NDArrayList* list);
  static void setupResult(NDArray* array, Context& block) { overwriteResult(block, 0, array); }
  static void setupResultList(NDArrayList* list, Context& block) {
    overwriteResult(block, 0, list);
  }
  static Status validateInputLengthMatch(Context& block);
  static Status validateInputDimensionsMatch(Context& block);
  static Status validateOrdersMatch(Context& block);
  static Status validateInput2D(Context& block) { return validateInputRank(block, 2); }
  static Status validateInput3D(Context& block) { return validateInputRank(block, 3); }
  static Status validateInput4D(Context& block) { return validateInputRank(block, 4); }

 private:
  friend class Invocation;
  friend class Registration;

  template <class Kind, class T>
  static std::vector<Kind> only(std::initializer_list<T> list) {
    using Wide = std::conditional_t<std::is_floating_point_v<T>, double, LongType>;
    constexpr bool isNumber = std::is_arithmetic_v<T> && !std::is_same_v<T, bool>;
    if constexpr (std::is_same_v<Kind, std::conditional_t<isNumber, Wide, T>>) {
      return {list.begin(), list.end()};
    } else {
      return {};
    }
  }

  /// const protects only an array's shape, which no call changes.
  static Arrays listOf(ConstArrays inputs) {
    Arrays list;
    for (const NDArray* input : inputs) list.push_back(const_cast<NDArray*>(input));
    return list;
  }

  static Status validateInputRank(Context& block, int rank);
  void registerTypesOnce();

  DeclarableOp* definition_;
  std::unique_ptr<OpDescriptor> descriptor_;
  std::atomic<void (*)(OpDescription&)> describe_ = nullptr;
  std::atomic<bool> hasTypes_ = false;
  bool isBuiltIn_ = false;
};

namespace detail {

template <std::size_t Size>
struct OpName {
  consteval OpName(const char (&name)[Size]) {
    for (std::size_t i = 0; i < Size; ++i) text[i] = name[i];
  }

  char text[Size];
};

}  // namespace detail

/// The class behind `sd::ops::NAME op;`. It runs whichever op is registered under that name.
template <detail::OpName Name>
class NamedOp final : public DeclarableOp {
 public:
  NamedOp() : DeclarableOp(Name.text) {}
};

}  // namespace sd::ops
