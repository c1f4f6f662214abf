// The macros that define an op. docs/writing-ops.md shows them at work.
#pragma once

#include "ndops/declarable_op.h"
#include "ndops/error.h"
#include "ndops/export.h"

/// Changes whenever a plugin must be compiled again.
#ifndef NDOPS_PLUGIN_ABI
#define NDOPS_PLUGIN_ABI 1
#endif

namespace sd::ops::detail {

// A plugin of any version must get as far as the check of `abi`: these signatures never change.
using OpFactory = DeclarableOp* (*)();
NDOPS_API bool registerOp(int abi, bool builtIn, const char* name, OpFactory factory) noexcept;
NDOPS_API bool registerSynonym(const char* synonym, OpFactory factory) noexcept;
NDOPS_API bool registerDescription(void (*describe)(OpDescription&), OpFactory factory) noexcept;

}  // namespace sd::ops::detail

// A build of chosen ops defines NDOPS_SELECTED_OPS, and OP_name as 1 for each of them.
#if defined(NDOPS_SELECTED_OPS) && !defined(SD_ALL_OPS)
#define NOT_EXCLUDED(OP_NAME) (OP_NAME)
#else
#define NOT_EXCLUDED(OP_NAME) 1
#endif

// The library's own ops need no #if NOT_EXCLUDED: one that is not chosen is not registered, and the
// linker then drops its code.
#define NDOPS_TEXT_OF(TOKEN) #TOKEN
#define NDOPS_IS_ONE(TOKEN) (NDOPS_TEXT_OF(TOKEN)[0] == '1')

#ifdef NDOPS_BUILDING_LIBRARY
#define NDOPS_IS_BUILT_IN true
#else
#define NDOPS_IS_BUILT_IN false
#endif

#if defined(NDOPS_BUILDING_LIBRARY) && defined(NDOPS_SELECTED_OPS)
#define NDOPS_IS_CHOSEN(NAME) NDOPS_IS_ONE(OP_##NAME)
#else
#define NDOPS_IS_CHOSEN(NAME) true
#endif

/// Makes `NAME op;` an op that can be run. It may be repeated, and needs no definition in sight.
#define NDOPS_DECLARE_OP(NAME) using NAME = ::sd::ops::NamedOp<#NAME>

// Defines the op's class, local to the file, and registers it. MEMBERS says which of DECLARE_TYPES
// and DECLARE_SHAPE_FN must follow.
#define NDOPS_DEFINE_OP(NAME, KIND, MEMBERS, ...)                                                 \
  NDOPS_DECLARE_OP(NAME);                                                                         \
  namespace {                                                                                     \
  struct NAME##_op final : ::sd::ops::DeclarableOp {                                              \
    NAME##_op()                                                                                   \
        : DeclarableOp(::sd::ops::OpSignature{#NAME, ::sd::ops::OpKind::KIND, __VA_ARGS__}) {}    \
    static DeclarableOp* create() { return new NAME##_op; }                                       \
    MEMBERS                                                                                       \
  };                                                                                              \
  [[maybe_unused]] const bool NAME##_registered =                                                 \
      NDOPS_IS_CHOSEN(NAME) && ::sd::ops::detail::registerOp(NDOPS_PLUGIN_ABI, NDOPS_IS_BUILT_IN, \
                                                             #NAME, &NAME##_op::create);          \
  }

#define NDOPS_HAS_BODY ::sd::Status validateAndExecute(::sd::graph::Context&) override;
#define NDOPS_HAS_TYPES NDOPS_HAS_BODY void registerTypes() override;
#define NDOPS_HAS_SHAPES \
  NDOPS_HAS_TYPES ::sd::ShapeList* inferShapes(::sd::ShapeList*, ::sd::graph::Context&) override;

#define NDOPS_OP_IMPL(NAME, KIND, MEMBERS, ...)     \
  NDOPS_DEFINE_OP(NAME, KIND, MEMBERS, __VA_ARGS__) \
  ::sd::Status NAME##_op::validateAndExecute([[maybe_unused]] ::sd::graph::Context& block)

// The kinds of op. Each but the last is followed by a body that sees `block` and returns a Status.

/// The output shapes come from DECLARE_SHAPE_FN.
#define CUSTOM_OP_IMPL(NAME, NIN, NOUT, INPLACE, TARGS, IARGS) \
  NDOPS_OP_IMPL(NAME, Custom, NDOPS_HAS_SHAPES, NIN, NOUT, INPLACE, TARGS, IARGS)

/// Output k is like input k.
#define CONFIGURABLE_OP_IMPL(NAME, NIN, NOUT, INPLACE, TARGS, IARGS) \
  NDOPS_OP_IMPL(NAME, Configurable, NDOPS_HAS_TYPES, NIN, NOUT, INPLACE, TARGS, IARGS)

#define OP_IMPL(NAME, NIN, NOUT, INPLACE) CONFIGURABLE_OP_IMPL(NAME, NIN, NOUT, INPLACE, 0, 0)

/// Two inputs, and one output of their broadcast shape and input 0's dtype.
#define BROADCASTABLE_OP_IMPL(NAME, TARGS, IARGS) \
  NDOPS_OP_IMPL(NAME, Broadcastable, NDOPS_HAS_TYPES, 2, 1, false, TARGS, IARGS)

#define BROADCASTABLE_BOOL_OP_IMPL(NAME, TARGS, IARGS) \
  NDOPS_OP_IMPL(NAME, BroadcastableBool, NDOPS_HAS_TYPES, 2, 1, false, TARGS, IARGS)

/// The body returns Status::EQ_TRUE or EQ_FALSE, which becomes a bool scalar.
#define BOOLEAN_OP_IMPL(NAME, NIN, SCALAR) \
  NDOPS_OP_IMPL(NAME, Boolean, NDOPS_HAS_TYPES, NIN, 1, true, 0, 0)

/// The output is input 0 without the axes that input 1 or the integer arguments list.
#define REDUCTION_OP_IMPL(NAME, NIN, NOUT, INPLACE, TARGS, IARGS) \
  NDOPS_OP_IMPL(NAME, Reduction, NDOPS_HAS_TYPES, NIN, NOUT, INPLACE, TARGS, IARGS)

/// Works on variables, and hands over its results with setupResult or setupResultList.
#define LIST_OP_IMPL(NAME, NIN, NOUT, TARGS, IARGS) \
  NDOPS_OP_IMPL(NAME, List, NDOPS_HAS_BODY, NIN, NOUT, false, TARGS, IARGS)

/// Every output is like input 0; the body picks the live one with block.setBranch.
#define DIVERGENT_OP_IMPL(NAME, NIN, NOUT, INPLACE) \
  NDOPS_OP_IMPL(NAME, Divergent, NDOPS_HAS_BODY, NIN, NOUT, INPLACE, 0, 0)

/// Only a name, for a graph's control flow. Running it fails.
#define LOGIC_OP_IMPL(NAME) NDOPS_DEFINE_OP(NAME, Logic, , 1, 1, true, 0, 0) static_assert(true)

// The other parts of an op, which follow its body in the same file.

#define DECLARE_TYPES(NAME) void NAME##_op::registerTypes()

#define DECLARE_SAME_TYPE(NAME)           \
  DECLARE_TYPES(NAME) {                   \
    getOpDescriptor()->setSameMode(true); \
  }

#define DECLARE_SHAPE_FN(NAME)                                                          \
  ::sd::ShapeList* NAME##_op::inferShapes([[maybe_unused]] ::sd::ShapeList* inputShape, \
                                          [[maybe_unused]] ::sd::graph::Context& block)

#define DECLARE_SYN(SYNONYM, NAME)                            \
  [[maybe_unused]] static const bool SYNONYM##_names_##NAME = \
      NDOPS_IS_CHOSEN(NAME) && ::sd::ops::detail::registerSynonym(#SYNONYM, &NAME##_op::create)

// The build defines it for each folder of ops/.
#ifndef NDOPS_FAMILY
#define NDOPS_FAMILY "plugins"
#endif

/// Followed by a body that fills in the OpDescription `op`.
#define DESCRIBE_OP(NAME)                                                                 \
  static void NAME##_describe(::sd::ops::OpDescription&);                                 \
  [[maybe_unused]] static const bool NAME##_described =                                   \
      NDOPS_IS_CHOSEN(NAME) &&                                                            \
      ::sd::ops::detail::registerDescription(                                             \
          [](::sd::ops::OpDescription& op) { NAME##_describe(op.family(NDOPS_FAMILY)); }, \
          &NAME##_op::create);                                                            \
  static void NAME##_describe(::sd::ops::OpDescription& op)

// Inside a body or a shape function.

#define INPUT_VARIABLE(INDEX) block.array(INDEX)
#define INPUT_LIST(INDEX) block.list(INDEX)
#define OUTPUT_VARIABLE(INDEX) (&block.output(INDEX))
#define OUTPUT_NULLIFIED(INDEX) this->getNullifiedZ(block, INDEX)
#define T_ARG(INDEX) block.floatArg(INDEX)
#define INT_ARG(INDEX) block.narrowIntArg(INDEX)
#define I_ARG(INDEX) INT_ARG(INDEX)
#define B_ARG(INDEX) block.boolArg(INDEX)
#define D_ARG(INDEX) block.dtypeArg(INDEX)
