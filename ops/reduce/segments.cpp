// Reducing the rows that share an id. Sorted ids must not decrease; the others come in any order.
#include <algorithm>

#include "kernels/indexing/segments.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

enum class SegmentIds { Sorted, Unsorted };
enum class SegmentTotal { Sum, Mean, SumOverRoot, Max, Min, Product };

bool isAverage(SegmentTotal total) {
  return total == SegmentTotal::Mean || total == SegmentTotal::SumOverRoot;
}

bool isExtreme(SegmentTotal total) {
  return total == SegmentTotal::Max || total == SegmentTotal::Min;
}

kernels::Fold segmentFold(SegmentTotal total) {
  switch (total) {
    case SegmentTotal::Max: return kernels::Fold::Max;
    case SegmentTotal::Min: return kernels::Fold::Min;
    case SegmentTotal::Product: return kernels::Fold::Product;
    default: return kernels::Fold::Sum;
  }
}

NDArray totalOfNoRows(SegmentIds kind, SegmentTotal total, DataType type) {
  if (kind == SegmentIds::Unsorted && isExtreme(total)) {
    return kernels::finiteLimit(type, total == SegmentTotal::Min);
  }
  return NDArray::scalar(total == SegmentTotal::Product ? 1 : 0);
}

NDArray averageDivisors(const kernels::Segments& segments, SegmentTotal total, const NDArray& y) {
  NDArray divisors = segments.divisors(computeType(y.dataType()), y.rankOf());
  if (total == SegmentTotal::SumOverRoot) kernels::map(formula::sqrt, {divisors}, {divisors});
  return divisors;
}

void requireIdPerRow(const NDArray& x, const NDArray& ids) {
  require(x.rankOf() > 0 && ids.lengthOf() == x.dims()[0],
          "segment_ids must have one id for each row of shape {}, got shape {}", x.dims(),
          ids.dims());
}

PoolVector<LongType> checkedSegmentIds(const NDArray& array, LongType count) {
  PoolVector<LongType> ids = kernels::readIntegers(array);
  for (const LongType id : ids) {
    require(id >= 0 && id < count, "segment id {} is out of range for {} segments", id, count);
  }
  return ids;
}

LongType segmentCount(const Context& block, SegmentIds kind) {
  const NDArray& ids = block.input(1);
  require(!ids.isEmpty(), "segment_ids must not be empty");

  if (kind == SegmentIds::Sorted) {
    const bool isVector =
        ids.rankOf() > 0 && ids.rankOf() <= 2 && std::ranges::count(ids.dims(), ids.lengthOf()) > 0;
    require(isVector, "segment_ids must be a vector, got shape {}", ids.dims());

    const auto last = ids.e<LongType>(ids.lengthOf() - 1);
    require(last >= 0, "segment id {} is negative", last);
    return checkedSum(last, 1);
  }

  require(block.width() > 2 || block.numI() > 0,
          "num_segments is needed, as an integer argument or as input 2");
  const LongType count = block.width() > 2 ? block.input(2).e<LongType>(0) : block.intArg(0);
  require(count > 0, "num_segments must be positive, got {}", count);
  return count;
}

/// libnd4j's unsorted sum takes a single id to be that of row 0, and ignores the other rows.
NDArray rowsWithIds(const Context& block, SegmentIds kind, SegmentTotal total) {
  const NDArray& x = block.input(0);
  const NDArray& ids = block.input(1);
  const bool takesOneId = kind == SegmentIds::Unsorted && total == SegmentTotal::Sum;
  if (takesOneId && ids.lengthOf() == 1 && x.rankOf() > 0) return views::slice(x, 0, 0, 1);

  requireIdPerRow(x, ids);
  return x.view();
}

/// A call with the inputs x, segment_ids and grad.
class SegmentsGradient {
 public:
  explicit SegmentsGradient(const Context& block)
      : x_(block.input(0)),
        grad_(block.input(2)),
        gradX_(block.output(0)),
        type_(isFloat(gradX_.dataType()) ? computeType(gradX_.dataType()) : INT64),
        ids_(checkedSegmentIds(block.input(1), grad_.sizeAt(0))),
        segments_(ids_, grad_.sizeAt(0)) {}

  void ofSum() const { segments_.spread(grad_, gradX_); }

  void ofAverage(SegmentTotal total) const {
    const NDArray divisors = averageDivisors(segments_, total, gradX_);
    segments_.spread(kernels::mapped(formula::quotient, {grad_, divisors}, {}, type_), gradX_);
  }

  void ofExtreme(kernels::Fold fold, double tolerance) const {
    kernels::map(formula::gradientNearExtreme, {x_, totalByRow(fold, x_), byRow(grad_)}, {gradX_},
                 {tolerance}, type_);
  }

  void ofProduct() const {
    using kernels::Fold;
    const NDArray nonZeros =
        totalByRow(Fold::Product, kernels::mapped(formula::oneIfZero, {x_}, {}, type_));
    const NDArray zeros = totalByRow(Fold::Sum, kernels::mapped(formula::isZero, {x_}));
    kernels::map(formula::productGradient, {x_, byRow(grad_), nonZeros, zeros}, {gradX_}, {},
                 type_);
  }

 private:
  NDArray byRow(const NDArray& perSegment) const {
    NDArray rows = NDArray::uninitialized(Shape(type_, x_.dims()));
    segments_.spread(perSegment, rows);
    return rows;
  }

  /// For each row, the fold of `terms` over its segment.
  NDArray totalByRow(kernels::Fold fold, const NDArray& terms) const {
    const NDArray totals = NDArray::uninitialized(Shape(type_, grad_.dims()));
    segments_.reduce(fold, terms, NDArray::scalar(0), totals);
    return byRow(totals);
  }

  const NDArray& x_;
  const NDArray& grad_;
  const NDArray& gradX_;
  DataType type_;
  PoolVector<LongType> ids_;
  kernels::Segments segments_;
};

Status reduceSegments(const Context& block, SegmentIds kind, SegmentTotal total) {
  if (isAverage(total)) requireFloatOutput(block);
  const NDArray& y = block.output(0);
  const PoolVector<LongType> ids = checkedSegmentIds(block.input(1), y.sizeAt(0));
  if (kind == SegmentIds::Sorted) {
    const auto drop = std::is_sorted_until(ids.begin(), ids.end());
    if (drop != ids.end()) {
      fail("segment_ids must not decrease, got {} after {}", drop[0], drop[-1]);
    }
  }
  if (y.isEmpty()) return Status::OK;

  const kernels::Segments segments(ids, y.sizeAt(0));
  const kernels::DenseOutput totals(y, isAverage(total) ? computeType(y.dataType()) : y.dataType());
  const NDArray& rows = totals.array();
  segments.reduce(segmentFold(total), rowsWithIds(block, kind, total),
                  totalOfNoRows(kind, total, y.dataType()), rows);
  if (isAverage(total)) {
    kernels::map(formula::quotient, {rows, averageDivisors(segments, total, y)}, {rows});
  }
  totals.commit();
  return Status::OK;
}

ShapeList* segmentsShape(Context& block, SegmentIds kind, SegmentTotal total) {
  const LongType count = segmentCount(block, kind);
  Dims dims = rowsWithIds(block, kind, total).dims();
  dims[0] = count;

  const NDArray& x = block.input(0);
  return block.outputShapes(Shape(x.dataType(), dims, x.ordering()));
}

void allowSegmentsTypes(OpDescriptor* op, SegmentTotal total) {
  if (isAverage(total)) {
    allowFloatOutput(op);
  } else {
    allowArithmeticTypes(op);
  }
  op->setAllowedInputTypes(1, {ALL_INTS});
}

void describeSegmentCount(OpDescription& op, SegmentIds kind) {
  if (kind == SegmentIds::Sorted) return;
  op.optionalInput("num_segments_input").indices().optionalIntArg("num_segments");
}

void describeSegments(OpDescription& op, SegmentIds kind, const char* summary) {
  op.summary(summary).input("x").input("segment_ids").indices().about("one for each row of x");
  op.output("y").shaped(kind == SegmentIds::Sorted ? "x with the last id + 1 rows"
                                                   : "x with num_segments rows");
  describeSegmentCount(op, kind);
}

Status segmentsGradient(const Context& block, SegmentIds kind, SegmentTotal total) {
  // Of the gradients, libnd4j holds only this one to num_segments.
  const bool hasCount = block.width() > 3 || block.numI() > 0;
  if (kind == SegmentIds::Unsorted && total == SegmentTotal::Product && hasCount) {
    checkedSegmentIds(block.input(1),
                      block.width() > 3 ? block.input(3).e<LongType>(0) : block.intArg(0));
  }

  if (!block.output(0).isEmpty()) {
    const SegmentsGradient gradient(block);
    if (isAverage(total)) {
      gradient.ofAverage(total);
    } else if (isExtreme(total)) {
      // Elements this near to the extreme count as tied with it, as in libnd4j.
      const bool isTight = (total == SegmentTotal::Max) == (kind == SegmentIds::Sorted);
      gradient.ofExtreme(segmentFold(total), isTight ? 1e-6 : 1e-5);
    } else if (total == SegmentTotal::Product) {
      gradient.ofProduct();
    } else {
      gradient.ofSum();
    }
  }

  // Output 1 means nothing. It holds the ids where libnd4j writes it.
  if (kind == SegmentIds::Sorted && total != SegmentTotal::Sum) {
    kernels::copy(block.input(1), block.output(1));
  } else {
    block.output(1).nullify();
  }
  return Status::OK;
}

ShapeList* segmentsGradientShapes(Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& grad = block.input(2);
  requireIdPerRow(x, block.input(1));
  require(grad.rankOf() == x.rankOf() && grad.dims().from(1) == x.dims().from(1),
          "grad must have rows like those of shape {}, got shape {}", x.dims(), grad.dims());
  return block.outputShapes(x.shape(), block.input(1).shape());
}

void allowSegmentsGradientTypes(OpDescriptor* op, SegmentTotal total) {
  const TypeSet data = isExtreme(total) ? TypeSet{ALL_NUMBERS} : TypeSet{ALL_FLOATS};
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(1, {ALL_INTS});
  op->setAllowedInputTypes(0, data)->setAllowedOutputTypes(0, data);
}

void describeSegmentsGradient(OpDescription& op, SegmentIds kind, const char* summary) {
  op.summary(summary).input("x").input("segment_ids").indices().input("grad").output("grad_x");
  op.output("like_ids").shaped("like segment_ids").about("means nothing");
  describeSegmentCount(op, kind);
}

}  // namespace

/// The body of the description follows.
#define SEGMENT_OP_IMPL(NAME, IDS, TOTAL)         \
  CUSTOM_OP_IMPL(NAME, 2, 1, false, 0, 0) {       \
    return reduceSegments(block, IDS, TOTAL);     \
  }                                               \
  DECLARE_SHAPE_FN(NAME) {                        \
    return segmentsShape(block, IDS, TOTAL);      \
  }                                               \
  DECLARE_TYPES(NAME) {                           \
    allowSegmentsTypes(getOpDescriptor(), TOTAL); \
  }                                               \
  DESCRIBE_OP(NAME)

#define SEGMENT_GRADIENT_OP_IMPL(NAME, FORWARD, IDS, TOTAL)             \
  CUSTOM_OP_IMPL(NAME, 3, 2, false, 0, 0) {                             \
    return segmentsGradient(block, IDS, TOTAL);                         \
  }                                                                     \
  DECLARE_SHAPE_FN(NAME) {                                              \
    return segmentsGradientShapes(block);                               \
  }                                                                     \
  DECLARE_TYPES(NAME) {                                                 \
    allowSegmentsGradientTypes(getOpDescriptor(), TOTAL);               \
  }                                                                     \
  DESCRIBE_OP(NAME) {                                                   \
    describeSegmentsGradient(op, IDS, "The gradient of " #FORWARD "."); \
  }                                                                     \
  static_assert(true)

SEGMENT_OP_IMPL(segment_sum, SegmentIds::Sorted, SegmentTotal::Sum) {
  describeSegments(op, SegmentIds::Sorted, "The sum of the rows that share an id.");
  op.gradient("segment_sum_bp").tensorflow("SegmentSum");
}

SEGMENT_GRADIENT_OP_IMPL(segment_sum_bp, segment_sum, SegmentIds::Sorted, SegmentTotal::Sum);

SEGMENT_OP_IMPL(segment_mean, SegmentIds::Sorted, SegmentTotal::Mean) {
  describeSegments(op, SegmentIds::Sorted, "The mean of the rows that share an id.");
  op.gradient("segment_mean_bp").tensorflow("SegmentMean");
}

SEGMENT_GRADIENT_OP_IMPL(segment_mean_bp, segment_mean, SegmentIds::Sorted, SegmentTotal::Mean);

SEGMENT_OP_IMPL(segment_max, SegmentIds::Sorted, SegmentTotal::Max) {
  describeSegments(op, SegmentIds::Sorted, "The largest of the rows that share an id.");
  op.gradient("segment_max_bp").tensorflow("SegmentMax");
}

SEGMENT_GRADIENT_OP_IMPL(segment_max_bp, segment_max, SegmentIds::Sorted, SegmentTotal::Max);

SEGMENT_OP_IMPL(segment_min, SegmentIds::Sorted, SegmentTotal::Min) {
  describeSegments(op, SegmentIds::Sorted, "The smallest of the rows that share an id.");
  op.gradient("segment_min_bp").tensorflow("SegmentMin");
}

SEGMENT_GRADIENT_OP_IMPL(segment_min_bp, segment_min, SegmentIds::Sorted, SegmentTotal::Min);

SEGMENT_OP_IMPL(segment_prod, SegmentIds::Sorted, SegmentTotal::Product) {
  describeSegments(op, SegmentIds::Sorted, "The product of the rows that share an id.");
  op.gradient("segment_prod_bp").tensorflow("SegmentProd");
}

SEGMENT_GRADIENT_OP_IMPL(segment_prod_bp, segment_prod, SegmentIds::Sorted, SegmentTotal::Product);

SEGMENT_OP_IMPL(unsorted_segment_sum, SegmentIds::Unsorted, SegmentTotal::Sum) {
  describeSegments(op, SegmentIds::Unsorted, "The sum of the rows that share an id.");
  op.gradient("unsorted_segment_sum_bp").tensorflow("UnsortedSegmentSum");
}

SEGMENT_GRADIENT_OP_IMPL(unsorted_segment_sum_bp, unsorted_segment_sum, SegmentIds::Unsorted,
                         SegmentTotal::Sum);

SEGMENT_OP_IMPL(unsorted_segment_mean, SegmentIds::Unsorted, SegmentTotal::Mean) {
  describeSegments(op, SegmentIds::Unsorted, "The mean of the rows that share an id.");
  op.gradient("unsorted_segment_mean_bp");
}

SEGMENT_GRADIENT_OP_IMPL(unsorted_segment_mean_bp, unsorted_segment_mean, SegmentIds::Unsorted,
                         SegmentTotal::Mean);

SEGMENT_OP_IMPL(unsorted_segment_sqrt_n, SegmentIds::Unsorted, SegmentTotal::SumOverRoot) {
  describeSegments(op, SegmentIds::Unsorted,
                   "The sum over the root of the count of the rows that share an id.");
  op.gradient("unsorted_segment_sqrt_n_bp");
}

SEGMENT_GRADIENT_OP_IMPL(unsorted_segment_sqrt_n_bp, unsorted_segment_sqrt_n, SegmentIds::Unsorted,
                         SegmentTotal::SumOverRoot);

SEGMENT_OP_IMPL(unsorted_segment_max, SegmentIds::Unsorted, SegmentTotal::Max) {
  describeSegments(op, SegmentIds::Unsorted, "The largest of the rows that share an id.");
  op.gradient("unsorted_segment_max_bp").tensorflow("UnsortedSegmentMax");
}

SEGMENT_GRADIENT_OP_IMPL(unsorted_segment_max_bp, unsorted_segment_max, SegmentIds::Unsorted,
                         SegmentTotal::Max);

SEGMENT_OP_IMPL(unsorted_segment_min, SegmentIds::Unsorted, SegmentTotal::Min) {
  describeSegments(op, SegmentIds::Unsorted, "The smallest of the rows that share an id.");
  op.gradient("unsorted_segment_min_bp").tensorflow("UnsortedSegmentMin");
}

SEGMENT_GRADIENT_OP_IMPL(unsorted_segment_min_bp, unsorted_segment_min, SegmentIds::Unsorted,
                         SegmentTotal::Min);

SEGMENT_OP_IMPL(unsorted_segment_prod, SegmentIds::Unsorted, SegmentTotal::Product) {
  describeSegments(op, SegmentIds::Unsorted, "The product of the rows that share an id.");
  op.gradient("unsorted_segment_prod_bp").tensorflow("UnsortedSegmentProd");
}

SEGMENT_GRADIENT_OP_IMPL(unsorted_segment_prod_bp, unsorted_segment_prod, SegmentIds::Unsorted,
                         SegmentTotal::Product);

}  // namespace sd::ops
