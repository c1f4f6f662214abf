// Adding up weights by integer labels.
#include <algorithm>
#include <limits>

#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

/// The largest of some labels, or -1 if there are none. Throws if one is negative.
LongType largestLabel(const NDArray& labels, const char* name) {
  if (labels.isEmpty()) return -1;

  const auto extreme = [&](const kernels::Statistic& statistic) {
    return kernels::measured(statistic, {labels}, AxisSet::all(labels.rankOf()), labels.dataType());
  };
  const auto smallest = extreme(statistic::min).e<double>(0);
  require(smallest >= 0, "{} must not be negative, got {}", name, smallest);

  const auto largest = extreme(statistic::max).e<LongType>(0);
  require(largest >= 0, "{} must be below 2^63", name);
  return largest;
}

/// Adds weight k, or 1 if there are none, to the row-major position `cells[k]` of `y`. Cells past
/// its end are dropped. Floats are totalled in float64.
void tally(const PoolVector<LongType>& cells, const NDArray& weights, const NDArray& y) {
  const DataType type = isFloat(y.dataType()) ? DOUBLE : INT64;
  const NDArray amounts =
      weights.isEmpty() ? NDArray::scalar(1, type)
                        : kernels::contiguous(kernels::contiguous(weights, y.dataType()), type);
  const LongType step = amounts.lengthOf() == 1 ? 0 : 1;
  const kernels::DenseOutput totals(y, type);
  totals.array().nullify();

  dispatch<TypeList<double, LongType>>(type, [&, size = y.lengthOf()]<class T>() {
    const T* amount = amounts.data<T>();
    T* total = totals.data<T>();
    for (LongType k = 0; k < std::ssize(cells); ++k) {
      if (cells[k] < size) total[cells[k]] += amount[k * step];
    }
  });
  totals.commit();
}

/// Input 1 of bincount is the weights only if the count of inputs is even.
const NDArray* binWeights(const Context& block) {
  const NDArray* weights = block.width() % 2 == 0 ? &block.input(1) : nullptr;
  if (weights != nullptr && weights->lengthOf() > 1) {
    requireShapeLike("weights", *weights, "values", block.input(0));
  }
  return weights;
}

LongType binCount(const Context& block) {
  LongType least = block.intArg(0, 0);
  LongType most = block.intArg(1, std::numeric_limits<LongType>::max());
  if (block.width() > 2) {
    const NDArray& limit = block.input(block.width() - 1);
    least = block.input(block.width() - 2).e<LongType>(0);
    most = limit.isEmpty() ? least : limit.e<LongType>(0);
  }
  require(most >= 0, "max_length must not be negative, got {}", most);

  const LongType largest = largestLabel(block.input(0), "values");
  return largest >= most ? most : std::min(std::max(largest + 1, least), most);
}

LongType classCount(const Context& block) {
  const NDArray& labels = block.input(0);
  require(
      labels.rankOf() == 1 || (labels.rankOf() == 2 && std::ranges::count(labels.dims(), 1) > 0),
      "labels must be a vector, got shape {}", labels.dims());
  for (int k = 1; k < block.width(); ++k) {
    requireShapeLike(k == 1 ? "predictions" : "weights", block.input(k), "labels", labels);
  }

  const LongType largest =
      std::max(largestLabel(labels, "labels"), largestLabel(block.input(1), "predictions"));
  const LongType classes = block.intArg(0, checkedSum(largest, 1));
  require(largest < classes, "class {} is out of range for {} classes", largest, classes);
  return classes;
}

}  // namespace

CUSTOM_OP_IMPL(bincount, 1, 1, false, 0, 0) {
  const NDArray& values = block.input(0);
  const NDArray* given = binWeights(block);
  NDArray weights = given != nullptr ? given->view() : NDArray();

  // libnd4j truncates one weight that stands for all.
  if (weights.lengthOf() == 1 && !weights.isSameShape(values)) weights = weights.cast(INT64);
  tally(kernels::readIntegers(values), weights, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(bincount) {
  require(block.width() <= 4, "there are at most 4 inputs, got {}", block.width());
  binWeights(block);
  const DataType type =
      block.width() > 1 ? block.input(1).dataType() : dataTypeFromCode(block.intArg(2, INT32));
  return block.outputShapes(Shape::vector(type, binCount(block)));
}

DECLARE_TYPES(bincount) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(0, {ALL_INTS});
  getOpDescriptor()->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(bincount) {
  op.summary(
      "How often each value occurs, or the sum of its weights. Three inputs are the values and the "
      "two lengths.");
  op.input("values").indices().optionalInput("weights").tensorflow("Bincount");
  op.optionalInput("min_length_input").indices().optionalInput("max_length_input").indices();
  op.output("counts").shaped("[the largest value + 1], within the two lengths");
  op.typed("like the second input, or given by dtype");
  op.intArg("min_length", 0).optionalIntArg("max_length").intArg("dtype", INT32).dtypeCode();
}

CUSTOM_OP_IMPL(confusion_matrix, 2, 1, false, 0, -2) {
  const NDArray& matrix = block.output(0);
  const LongType classes = matrix.sizeAt(0);
  const PoolVector<LongType> columns = kernels::readIntegers(block.input(1));
  PoolVector<LongType> cells = kernels::readIntegers(block.input(0));
  for (std::size_t k = 0; k < cells.size(); ++k) cells[k] = cells[k] * classes + columns[k];

  tally(cells, block.width() > 2 ? block.input(2).view() : NDArray(), matrix);
  return Status::OK;
}

DECLARE_SHAPE_FN(confusion_matrix) {
  const LongType classes = classCount(block);
  return block.outputShapes(Shape(block.dtypeArg(0, INT64), {classes, classes}));
}

DECLARE_TYPES(confusion_matrix) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(confusion_matrix) {
  op.summary("How often each label, by row, meets each prediction, by column.");
  op.input("labels").indices().input("predictions").indices().optionalInput("weights");
  op.output("matrix").shaped("[num_classes, num_classes]").typed("given by dtype");
  op.optionalIntArg("num_classes").about("by default the largest class + 1");
  op.dtypeArg("dtype", INT64);
}

}  // namespace sd::ops
