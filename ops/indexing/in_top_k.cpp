#include <cmath>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ops/common/checks.h"

namespace sd::ops {
namespace {

template <class T>
bool isInTopK(const T* row, LongType classes, LongType target, LongType k) {
  if (target < 0 || target >= classes || std::isnan(row[target])) return false;

  const T own = row[target];
  LongType greater = 0;
  for (LongType c = 0; c < classes; ++c) greater += row[c] > own ? 1 : 0;
  return greater < k;
}

}  // namespace

CUSTOM_OP_IMPL(in_top_k, 2, 1, true, 0, 1) {
  const DataType type = computeType(block.input(0).dataType());
  const NDArray predictions = kernels::contiguous(block.input(0), type);
  const PoolVector<LongType> targets = kernels::readIntegers(block.input(1));
  const LongType classes = predictions.sizeAt(1);
  const LongType k = block.intArg(0);
  const kernels::DenseOutput y(block.output(0), BOOL);

  dispatch<RealTypes>(type, [&]<class T>() {
    parallel_for(std::ssize(targets), grainFor(classes), [&](LongType begin, LongType end) {
      for (LongType b = begin; b < end; ++b) {
        y.data<bool>()[b] = isInTopK(predictions.data<T>() + b * classes, classes, targets[b], k);
      }
    });
  });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(in_top_k) {
  const NDArray& predictions = block.input(0);
  const NDArray& targets = block.input(1);
  requireRank("predictions", predictions, 2);
  requireDims("targets", targets, predictions.dims().first(1));
  require(block.intArg(0) >= 1 && block.intArg(0) <= predictions.sizeAt(1),
          "k must be in [1, {}], got {}", predictions.sizeAt(1), block.intArg(0));
  return block.outputShapes(Shape(BOOL, targets.dims()));
}

DECLARE_TYPES(in_top_k) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, {ALL_FLOATS})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedOutputTypes(BOOL)
      ->setAliasSafe(false);
}

DESCRIBE_OP(in_top_k) {
  op.summary(
      "Whether fewer than k predictions of each row are greater than its target's. False if the "
      "target is out of range or its prediction is NaN.");
  op.input("predictions").shaped("[N, classes]").input("targets").indices().shaped("[N]");
  op.output("y").shaped("[N]").intArg("k").tensorflow("InTopKV2");
}

}  // namespace sd::ops
