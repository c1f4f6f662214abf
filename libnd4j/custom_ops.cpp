// Running declarable ops, and asking for their shapes.
#include <algorithm>
#include <memory>
#include <vector>

#include "abi.h"
#include "ndops/declarable_op.h"
#include "ndops/gradient_plan.h"
#include "ndops/op_registrator.h"

namespace sd::libnd4j {
namespace {

using ops::DeclarableOp;
using ShapeInfos = const LongType* const*;

DeclarableOp& opWithHash(LongType hash) {
  return ops::OpRegistrator::getInstance().requireOperation(hash);
}

/// Arrays as the ABI passes them: parallel lists of addresses and shapeInfos.
struct RawArrays {
  RawArrays(void* const* buffers, ShapeInfos shapes, int count)
      : buffers(buffers), shapes(shapes), count(count) {
    require(count >= 0, "the number of arrays cannot be {}", count);
    require(shapes != nullptr || count == 0, "the list of {} shapes is null", count);
  }

  NDArray operator[](int index) const {
    return {buffers != nullptr ? buffers[index] : nullptr, Shape(shapes[index])};
  }

  void* const* buffers;
  ShapeInfos shapes;
  int count;
};

void setInputs(Context& block, const RawArrays& inputs) {
  for (int k = 0; k < inputs.count; ++k) block.setInput(k, inputs[k]);
}

/// Gives `onException` if the call throws. Every failure leaves its reason in the error channel.
template <class Call>
Status reporting(Status onException, const Call& call) noexcept {
  try {
    return call();
  } catch (...) {
    last_error::setFromException();
    return onException;
  }
}

Status run(DeclarableOp& op, Context& block) {
  const Status status = op.execute(&block);
  if (status != Status::OK) last_error::set(block.failure());
  return status;
}

}  // namespace

LIBND4J_API const char* getAllCustomOps() {
  return guarded([] { return ops::OpRegistrator::getInstance().getAllCustomOperations(); });
}

/// The hash that `name` has or would have, whether or not it is registered.
LIBND4J_API LongType getOpHash(const char* name) {
  return guarded([&] { return ops::hashOfName(&checked(name, "op's name")); });
}

/// How to differentiate a call: the gradient op's hash, the number of its inputs, a kind and an
/// index for each, and then for each of its outputs a forward input (see GradientPlan). Gives the
/// number of these words, and writes those that fit.
LIBND4J_API int getGradientPlan(LongType hash, int inputCount, int outputCount, LongType* words,
                                int capacity) {
  return guarded([&] {
    require(inputCount >= 0 && outputCount >= 0, "a call cannot have {} inputs and {} outputs",
            inputCount, outputCount);
    const ops::GradientPlan plan = ops::planGradient(opWithHash(hash), inputCount, outputCount);

    std::vector<LongType> all = {plan.op->getOpHash(), std::ssize(plan.inputs)};
    for (const auto [kind, index] : plan.inputs) {
      all.insert(all.end(), {static_cast<LongType>(kind), index});
    }
    all.insert(all.end(), plan.differentiatedInputs.begin(), plan.differentiatedInputs.end());

    const int count = static_cast<int>(all.size());
    if (capacity > 0) std::copy_n(all.begin(), std::min(count, capacity), &checked(words, "list"));
    return count;
  });
}

LIBND4J_API Status execCustomOp2(Ignored, LongType hash, Context* context) {
  return reporting(Status::VALIDATION,
                   [&] { return run(opWithHash(hash), checked(context, "context")); });
}

LIBND4J_API Status execCustomOp(Ignored, LongType hash, void* const* inBuffers, ShapeInfos inShapes,
                                int inCount, void* const* outBuffers, ShapeInfos outShapes,
                                int outCount, const double* floats, int floatCount,
                                const LongType* ints, int intCount, const bool* bools,
                                int boolCount, bool inplace) {
  return reporting(Status::BAD_INPUT, [&] {
    DeclarableOp& op = opWithHash(hash);

    Context block(1, nullptr, inplace);
    setInputs(block, {inBuffers, inShapes, inCount});
    const RawArrays outputs(outBuffers, outShapes, inplace ? 0 : outCount);
    for (int k = 0; k < outputs.count; ++k) block.setOutput(k, outputs[k]);

    block.setTArguments(floats, floatCount);
    block.setIArguments(ints, intCount);
    block.setBArguments(bools, boolCount);
    return run(op, block);
  });
}

LIBND4J_API Status execCustomOpByName(const char* name, void* const* inBuffers, ShapeInfos inShapes,
                                      int inCount, void* const* outBuffers, ShapeInfos outShapes,
                                      int outCount, const double* floats, int floatCount,
                                      const LongType* ints, int intCount, const bool* bools,
                                      int boolCount, bool inplace) {
  return reporting(Status::BAD_INPUT, [&] {
    const DeclarableOp& op =
        ops::OpRegistrator::getInstance().requireOperation(&checked(name, "op's name"));
    return execCustomOp(nullptr, op.getOpHash(), inBuffers, inShapes, inCount, outBuffers,
                        outShapes, outCount, floats, floatCount, ints, intCount, bools, boolCount,
                        inplace);
  });
}

LIBND4J_API ShapeList* calculateOutputShapes2(Ignored, LongType hash, void* const* inBuffers,
                                              ShapeInfos inShapes, int inCount,
                                              const double* floats, int floatCount,
                                              const LongType* ints, int intCount, const bool* bools,
                                              int boolCount, const DataType* dtypes,
                                              int dtypeCount) {
  return guarded([&] {
    Context block;
    setInputs(block, {inBuffers, inShapes, inCount});
    block.setTArguments(floats, floatCount);
    block.setIArguments(ints, intCount);
    block.setBArguments(bools, boolCount);
    block.setDArguments(dtypes, dtypeCount);
    return opWithHash(hash).outputShapes(block).release();
  });
}

LIBND4J_API ShapeList* calculateOutputShapes(Ignored, LongType hash, ShapeInfos inShapes,
                                             int inCount, const double* floats, int floatCount,
                                             const LongType* ints, int intCount) {
  return guarded([&] {
    const RawArrays inputs(nullptr, inShapes, inCount);
    ShapeList shapes;
    for (int k = 0; k < inputs.count; ++k) shapes.push_back(inputs.shapes[k]);

    Context block;
    block.setTArguments(floats, floatCount);
    block.setIArguments(ints, intCount);
    return opWithHash(hash).calculateOutputShape(&shapes, block);
  });
}

LIBND4J_API LongType getShapeListSize(const ShapeList* list) {
  return guarded([&] { return checked(list, "shape list").size(); });
}

LIBND4J_API const LongType* getShape(const ShapeList* list, LongType index) {
  return guarded([&] {
    const int size = checked(list, "shape list").size();
    require(index >= 0 && index < size, "shape {} is missing: there are {}", index, size);
    return list->at(static_cast<int>(index));
  });
}

LIBND4J_API void deleteShapeList(ShapeList* list) {
  delete list;
}

}  // namespace sd::libnd4j
