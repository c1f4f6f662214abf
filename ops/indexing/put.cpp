// Scattering into arrays of any dtype, at indices that may count from the end.
#include <algorithm>
#include <array>

#include "kernels/elementwise/binary.h"
#include "kernels/indexing/scatter.h"
#include "kernels/moving/dense.h"
#include "ops/common/string_numbers.h"
#include "ops/indexing/indexed_slices.h"
#include "ops/indexing/places.h"

namespace sd::ops {
namespace {

using indexing::Places;

enum class Target { Elements, SlicesAtRows };

// By the argument `reduction`. The last is the mean, which starts as a sum.
constexpr std::array kReductions = {kernels::Combine::Assign,   kernels::Combine::Add,
                                    kernels::Combine::Multiply, kernels::Combine::Max,
                                    kernels::Combine::Min,      kernels::Combine::Add};

struct PutArguments {
  PutArguments(const Context& block, Target target)
      : x(block.input(0)), indices(block.input(1)), updates(block.input(2)) {
    requireTypeLike("updates", updates, "x", x);
    if (target == Target::Elements) {
      axis = indexing::checkedElementAxis(x.dims(), indices, block.intArg(0, 0));
      requireShapeLike("updates", updates, "indices", indices);
    } else {
      requireDims("updates", updates, indexing::dimsAtRows(x.dims(), indices, 0));
    }

    const LongType reduction = block.intArg(axis ? 1 : 0, 0);
    require(reduction >= 0 && reduction < std::ssize(kReductions),
            "reduction must be in [0, 5], got {}", reduction);
    combine = kReductions[reduction];
    isMean = reduction == std::ssize(kReductions) - 1;
    require((reduction == 0 || !x.isS()) && !(isMean && x.isB()),
            "reduction {} does not apply to {}", reduction, x.dataType());
  }

  Places places() const {
    return axis ? indexing::elementsAlong(x.dims(), indices, *axis)
                : indexing::slicesAtRows(x.dims(), indices, 0);
  }

  const NDArray& x;
  const NDArray& indices;
  const NDArray& updates;
  std::optional<int> axis;
  kernels::Combine combine;
  bool isMean;
};

/// How many values each slice of x is the mean of, in a shape that broadcasts to x.
NDArray termCounts(const NDArray& x, const Places& places) {
  Dims dims = x.dims();
  std::fill(dims.begin() + places.axes.count, dims.end(), 1);
  NDArray counts = NDArray::uninitialized(Shape(INT64, dims));
  counts.assign(1);
  for (const LongType index : places.indices) ++counts.data<LongType>()[index];
  return counts;
}

/// For an x that is not empty. Sum holds the sums of any values of T, and integers are floored.
template <class T, class Sum>
void putMeans(const PutArguments& given, const Places& places, const NDArray& y) {
  const NDArray counts = termCounts(given.x, places);
  const LongType length = y.lengthOf() / counts.lengthOf();
  const NDArray x = kernels::contiguous(given.x, dataTypeOf<T>());
  const NDArray updates = kernels::contiguous(given.updates, dataTypeOf<T>());

  PoolVector<Sum> sums(x.data<T>(), x.data<T>() + x.lengthOf());
  const T* update = updates.data<T>();
  for (const LongType index : places.indices) {
    for (LongType k = 0; k < length; ++k) sums[index * length + k] += *update++;
  }

  const kernels::DenseOutput means(y, dataTypeOf<T>());
  for (LongType k = 0; k < y.lengthOf(); ++k) {
    const LongType count = counts.data<LongType>()[k / length];
    const Sum shift = std::is_integral_v<T> && sums[k] < 0 ? count - 1 : 0;
    means.data<T>()[k] = static_cast<T>((sums[k] - shift) / count);
  }
  means.commit();
}

Status runPut(Context& block, Target target) {
  return moveElements(block, [=](Context& call) {
    const PutArguments given(call, target);
    const Places places = given.places();
    const NDArray& y = call.output(0);
    if (!given.isMean || y.isEmpty()) {
      kernels::scatter({given.combine, places.axes, places.indices, given.updates}, given.x, y);
    } else if (y.isR()) {
      putMeans<double, long double>(given, places, y);
    } else if (isUnsigned(y.dataType())) {
      putMeans<std::uint64_t, __int128>(given, places, y);
    } else {
      putMeans<LongType, __int128>(given, places, y);
    }
  });
}

Status runPutGradient(Context& block, Target target) {
  const PutArguments given(block, target);
  const Places places = given.places();
  if (given.x.isEmpty()) return Status::OK;

  NDArray grad = block.input(3).view();
  if (given.isMean) {
    grad = grad.cast(computeType(grad.dataType()));
    kernels::divide(grad, termCounts(given.x, places).cast(grad.dataType()), grad);
  }
  kernels::scatterGradient({given.combine, places.axes, places.indices, given.updates}, given.x,
                           grad, block.output(0), block.output(1));
  return Status::OK;
}

ShapeList* putGradientShapes(Context& block, Target target) {
  const PutArguments given(block, target);
  indexing::requireGradientShape("grad", block.input(3), given.x.shape());
  return block.outputShapes(given.x.shape(), given.updates.shape());
}

void describePutArguments(OpDescription& op, Target target) {
  if (target == Target::Elements) op.intArg("axis", 0);
  op.intArg("reduction", 0)
      .about(
          "the last update wins (0), or x and its updates give their sum (1), product (2), maximum "
          "(3), minimum (4) or mean (5), which for integers is rounded down");
}

}  // namespace

/// NAME and its gradient. The body of the description of NAME follows.
#define PUT_OP_IMPL(NAME, TARGET)                                                               \
  CUSTOM_OP_IMPL(NAME##_bp, 4, 2, false, 0, 0) {                                                \
    return runPutGradient(block, TARGET);                                                       \
  }                                                                                             \
  DECLARE_SHAPE_FN(NAME##_bp) {                                                                 \
    return putGradientShapes(block, TARGET);                                                    \
  }                                                                                             \
  DECLARE_TYPES(NAME##_bp) {                                                                    \
    getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedInputTypes(1, {ALL_INTS}); \
    getOpDescriptor()->setAllowedOutputTypes({ALL_FLOATS});                                     \
  }                                                                                             \
  DESCRIBE_OP(NAME##_bp) {                                                                      \
    op.summary("The gradients of " #NAME ".").input("x").input("indices").indices();            \
    op.input("updates").input("grad").output("grad_x").output("grad_updates");                  \
    describePutArguments(op, TARGET);                                                           \
  }                                                                                             \
  CUSTOM_OP_IMPL(NAME, 3, 1, true, 0, 0) {                                                      \
    return runPut(block, TARGET);                                                               \
  }                                                                                             \
  DECLARE_SHAPE_FN(NAME) {                                                                      \
    return block.outputShapes(PutArguments(block, TARGET).x.shape());                           \
  }                                                                                             \
  DECLARE_TYPES(NAME) {                                                                         \
    indexing::allowIndexed(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL, ALL_STRINGS}, 1);          \
  }                                                                                             \
  DESCRIBE_OP(NAME)

PUT_OP_IMPL(scatter_along_axis, Target::Elements) {
  op.summary(
      "x with each update put at its index on one axis, and at its own position on the others, as "
      "torch.scatter.");
  op.input("x").operand().input("indices").indices();
  op.shaped("of the rank of x, and no larger off axis");
  op.input("updates").operand().shaped("like indices").output("y").shaped("like x");
  describePutArguments(op, Target::Elements);
  op.gradient("scatter_along_axis_bp").onnx("ScatterElements");
}

PUT_OP_IMPL(put_nd, Target::SlicesAtRows) {
  op.summary("x with each update put into the slice at its coordinates.");
  op.input("x").operand().input("indices").indices().shaped("[..., K]").input("updates").operand();
  op.shaped("indices without its last axis, then x without its first K");
  describePutArguments(op.output("y").shaped("like x"), Target::SlicesAtRows);
  op.gradient("put_nd_bp").onnx("ScatterND");
}

}  // namespace sd::ops
