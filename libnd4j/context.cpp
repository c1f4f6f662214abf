#include "ndops/context.h"

#include "abi.h"
#include "data_buffer.h"

namespace sd::libnd4j {

using graph::Context;
using graph::ExecutionMode;

namespace {

template <class Change>
void change(Context* context, const Change& body) noexcept {
  guarded([&] { body(checked(context, "context")); });
}

}  // namespace

LIBND4J_API Context* createGraphContext(int nodeId) {
  return guarded([&] { return new Context(nodeId); });
}

LIBND4J_API void deleteGraphContext(Context* context) {
  delete context;
}

// A slot is emptied first, so that after a refusal no op runs on the array that it held before.

LIBND4J_API void setGraphContextInputArray(Context* context, int index, void* data,
                                           const LongType* shapeInfo, Ignored, Ignored) {
  change(context, [&](Context& block) {
    block.unsetInput(index);
    block.setInput(index, NDArray(data, Shape(shapeInfo)));
  });
}

LIBND4J_API void setGraphContextOutputArray(Context* context, int index, void* data,
                                            const LongType* shapeInfo, Ignored, Ignored) {
  change(context, [&](Context& block) {
    block.unsetOutput(index);
    block.setOutput(index, NDArray(data, Shape(shapeInfo)));
  });
}

LIBND4J_API void setGraphContextInputBuffer(Context* context, int index, const BufferHandle* buffer,
                                            const LongType* shapeInfo, Ignored) {
  change(context, [&](Context& block) {
    block.unsetInput(index);
    block.setInput(index, arrayAt(buffer, shapeInfo));
  });
}

LIBND4J_API void setGraphContextOutputBuffer(Context* context, int index,
                                             const BufferHandle* buffer, const LongType* shapeInfo,
                                             Ignored) {
  change(context, [&](Context& block) {
    block.unsetOutput(index);
    block.setOutput(index, arrayAt(buffer, shapeInfo));
  });
}

LIBND4J_API void setGraphContextTArguments(Context* context, const double* values, int count) {
  change(context, [&](Context& block) { block.setTArguments(values, count); });
}

LIBND4J_API void setGraphContextIArguments(Context* context, const LongType* values, int count) {
  change(context, [&](Context& block) { block.setIArguments(values, count); });
}

LIBND4J_API void setGraphContextBArguments(Context* context, const bool* values, int count) {
  change(context, [&](Context& block) { block.setBArguments(values, count); });
}

LIBND4J_API void setGraphContextDArguments(Context* context, const DataType* values, int count) {
  change(context, [&](Context& block) { block.setDArguments(values, count); });
}

LIBND4J_API void markGraphContextInplace(Context* context, bool inplace) {
  change(context, [&](Context& block) { block.markInplace(inplace); });
}

LIBND4J_API void ctxShapeFunctionOverride(Context* context, bool overrides) {
  change(context, [&](Context& block) { block.setShapeFunctionOverride(overrides); });
}

LIBND4J_API void ctxAllowHelpers(Context* context, bool allowed) {
  change(context, [&](Context& block) { block.allowHelpers(allowed); });
}

LIBND4J_API void ctxSetExecutionMode(Context* context, int mode) {
  change(context, [&](Context& block) {
    block.setExecutionMode(mode == 1 || mode == 2 ? static_cast<ExecutionMode>(mode)
                                                  : ExecutionMode::Undefined);
  });
}

LIBND4J_API void ctxPurge(Context* context) {
  change(context, [](Context& block) { block.clearFastPath(); });
}

LIBND4J_API graph::RandomGenerator* getGraphContextRandomGenerator(Context* context) {
  return guarded([&] { return &checked(context, "context").randomGenerator(); });
}

}  // namespace sd::libnd4j
