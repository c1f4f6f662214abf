#include <algorithm>

#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/common/string_numbers.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// Checks the shapes of a call.
int cacheStepAxis(const Context& block) {
  const NDArray& cache = block.input(0);
  const NDArray& update = block.input(1);
  const int axis = normalizeAxis(block.intArg(0, -2), cache.rankOf());
  require(axis != 0, "axis cannot be 0, which is that of the batch");
  requireTypeLike("update", update, "cache", cache);
  requireRank("update", update, cache.rankOf());

  Dims dims = cache.dims();
  dims[axis] = std::min(dims[axis], update.sizeAt(axis));
  requireDims("update", update, dims);
  if (block.width() > 2) requireDims("starts", block.input(2), {dims[0]});
  return axis;
}

/// Steps that do not fit after `start` go to the front.
void writeSteps(const NDArray& update, const NDArray& cache, int axis, LongType start) {
  const LongType steps = update.sizeAt(axis);
  const LongType fitting = std::min(steps, cache.sizeAt(axis) - start);
  kernels::copy(views::slice(update, axis, 0, fitting), views::slice(cache, axis, start, fitting));
  kernels::copy(views::slice(update, axis, fitting, steps - fitting),
                views::slice(cache, axis, 0, steps - fitting));
}

void updateCache(Context& block) {
  const int axis = cacheStepAxis(block);
  const NDArray& update = block.input(1);
  const NDArray& y = block.output(0);
  if (update.isEmpty()) return kernels::copy(block.input(0), y);

  const LongType room = y.sizeAt(axis);
  const bool isCircular = block.boolArg(0, false);
  PoolVector<LongType> starts(y.sizeAt(0));
  if (block.width() > 2) starts = kernels::readIntegers(block.input(2));
  for (LongType& start : starts) {
    require(isCircular || (start >= 0 && start <= room - update.sizeAt(axis)),
            "{} steps from {} do not fit a cache of {}", update.sizeAt(axis), start, room);
    start = (start % room + room) % room;
  }

  kernels::copy(block.input(0), y);
  for (LongType k = 0; k < std::ssize(starts); ++k) {
    writeSteps(views::pick(update, 0, k), views::pick(y, 0, k), axis - 1, starts[k]);
  }
}

}  // namespace

CUSTOM_OP_IMPL(update_cache, 2, 1, true, 0, 0) {
  return moveElements(block, [](Context& call) { updateCache(call); });
}

DECLARE_SHAPE_FN(update_cache) {
  cacheStepAxis(block);
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(update_cache) {
  shapes::allowIndexedCopyTypes(getOpDescriptor())
      ->setAllowedInputTypes(1, {ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

DESCRIBE_OP(update_cache) {
  op.summary("A cache of steps in which each example has its update, from its own start on.");
  op.input("cache").input("update").shaped("that of cache, with at most as many steps");
  op.optionalInput("starts").indices().shaped("[batch]").about("by default zeros");
  op.output("y").shaped("like cache").intArg("axis", -2).about("that of the steps");
  op.boolArg("circular", false).about("steps past the end go to the front").onnx("TensorScatter");
}

}  // namespace sd::ops
