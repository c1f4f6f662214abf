// The macros of libnd4j's op dialect. Those that ndops's own ops use too are in ndops/op_macros.h.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "ndops/op.h"
#include "ndops/variable_space.h"
#include "system/type_boilerplate.h"

// An *_OP_IMPL macro declares its op too, so these only give another file the op's class name.
#define DECLARE_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_CUSTOM_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_CONFIGURABLE_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_BROADCASTABLE_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_BROADCASTABLE_BOOL_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_BOOLEAN_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_LIST_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_REDUCTION_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_DIVERGENT_OP(NAME, ...) NDOPS_DECLARE_OP(NAME)
#define DECLARE_LOGIC_OP(NAME) NDOPS_DECLARE_OP(NAME)

// Checks. Sources sometimes leave the semicolon out, so these are whole statements.

#define REQUIRE_TRUE(CONDITION, IGNORED, ...)    \
  if (!(CONDITION)) {                            \
    ::sd::detail::throwPrintfError(__VA_ARGS__); \
  }

#define REQUIRE_OK(STATUS)            \
  if ((STATUS) != ::sd::Status::OK) { \
    return ::sd::Status::VALIDATION;  \
  }

#define BROADCAST_CHECK_EMPTY(X, Y, Z)                                                 \
  if ((X)->isEmpty() || (Y)->isEmpty()) {                                              \
    ::sd::require((Z)->isEmpty(), "the output must be empty when an input is, got {}", \
                  (Z)->dims());                                                        \
    return ::sd::Status::OK;                                                           \
  }

// Results.

#define STORE_RESULT(A) this->storeResult(block, 0, A)
#define STORE_2_RESULTS(A, B) (STORE_RESULT(A), this->storeResult(block, 1, B))
#define STORE_3_RESULTS(A, B, C) (STORE_2_RESULTS(A, B), this->storeResult(block, 2, C))
#define STORE_4_RESULTS(A, B, C, D) (STORE_3_RESULTS(A, B, C), this->storeResult(block, 3, D))
#define STORE_5_RESULTS(A, B, C, D, E) (STORE_4_RESULTS(A, B, C, D), this->storeResult(block, 4, E))

#define OVERWRITE_RESULT(A) this->overwriteResult(block, 0, A)
#define OVERWRITE_2_RESULTS(A, B) (OVERWRITE_RESULT(A), this->overwriteResult(block, 1, B))
#define OVERWRITE_RESULT_NO_DELETE(A) block.setOutputArray(0, A)

#define STASH(NAME, ARRAY) ::sd::detail::stashOf(block).stash(block.nodeId(), NAME, ARRAY)
#define UNSTASH(NAME) ::sd::detail::stashOf(block).unstash(block.nodeId(), NAME)
#define CHECK_STASH(NAME) (UNSTASH(NAME) != nullptr)

// Raw shapeInfos. ndops has no workspaces: that parameter is evaluated and ignored.

#define SHAPELIST(...) (new ::sd::ShapeList{__VA_ARGS__})

#define ALLOCATE(POINTER, WORKSPACE, COUNT, TYPE) \
  (static_cast<void>(WORKSPACE), (POINTER) = new TYPE[COUNT]());
#define RELEASE(POINTER, WORKSPACE) (static_cast<void>(WORKSPACE), delete[](POINTER));

#define COPY_SHAPE(SOURCE, TARGET) (TARGET) = ::sd::detail::copyOfShapeInfo(SOURCE);
#define COPY_SHAPE_EX(SOURCE, TARGET, WORKSPACE) \
  (static_cast<void>(WORKSPACE), (TARGET) = ::sd::detail::copyOfShapeInfo(SOURCE));

/// Frees its argument, and gives an equal shapeInfo that lives as long as the process.
#define CONSTANT(SHAPE_INFO) ::sd::detail::internAndFree(SHAPE_INFO)

// The heads of lambdas. What follows the parameters' names is captured.

#define NDOPS_LAMBDA_1(TYPE, X, ...) [__VA_ARGS__](TYPE X) -> TYPE
#define NDOPS_LAMBDA_2(TYPE, X, Y, ...) [__VA_ARGS__](TYPE X, TYPE Y) -> TYPE
#define NDOPS_ILAMBDA_1(TYPE, X, ...) [__VA_ARGS__](::sd::LongType _idx, TYPE X) -> TYPE
#define NDOPS_ILAMBDA_2(TYPE, X, Y, ...) [__VA_ARGS__](::sd::LongType _idx, TYPE X, TYPE Y) -> TYPE

#define LAMBDA_T(...) NDOPS_LAMBDA_1(T, __VA_ARGS__)
#define LAMBDA_F(...) NDOPS_LAMBDA_1(float, __VA_ARGS__)
#define LAMBDA_D(...) NDOPS_LAMBDA_1(double, __VA_ARGS__)
#define LAMBDA_TT(...) NDOPS_LAMBDA_2(T, __VA_ARGS__)
#define LAMBDA_FF(...) NDOPS_LAMBDA_2(float, __VA_ARGS__)
#define LAMBDA_DD(...) NDOPS_LAMBDA_2(double, __VA_ARGS__)
#define ILAMBDA_T(...) NDOPS_ILAMBDA_1(T, __VA_ARGS__)
#define ILAMBDA_F(...) NDOPS_ILAMBDA_1(float, __VA_ARGS__)
#define ILAMBDA_D(...) NDOPS_ILAMBDA_1(double, __VA_ARGS__)
#define ILAMBDA_TT(...) NDOPS_ILAMBDA_2(T, __VA_ARGS__)
#define ILAMBDA_FF(...) NDOPS_ILAMBDA_2(float, __VA_ARGS__)
#define ILAMBDA_DD(...) NDOPS_ILAMBDA_2(double, __VA_ARGS__)

namespace sd::detail {

NDOPS_API LongType* copyOfShapeInfo(const LongType* shapeInfo);
NDOPS_API const LongType* internAndFree(const LongType* shapeInfo);

inline graph::VariableSpace& stashOf(const graph::Context& block) {
  require(block.getVariableSpace() != nullptr, "the stash needs a VariableSpace");
  return *block.getVariableSpace();
}

}  // namespace sd::detail
