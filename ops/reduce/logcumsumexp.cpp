#include <cmath>
#include <numbers>

#include "kernels/moving/dense.h"
#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"

namespace sd::ops {
namespace {

/// log(exp(a) + exp(b)), also for equal infinities.
double logOfSum(double a, double b) {
  if (a == b) return a + std::numbers::ln2;
  return (a > b ? a : b) + std::log1p(std::exp(-std::abs(a - b)));
}

void scanLogarithms(const double* x, double* y, LongType length) {
  y[0] = x[0];
  for (LongType k = 1; k < length; ++k) y[k] = logOfSum(y[k - 1], x[k]);
}

/// exp(part - whole), where nothing of nothing counts as 0.
double shareOf(double part, double whole) {
  return part == -HUGE_VAL ? 0 : std::exp(part - whole);
}

/// Element k's gradient is the sum of g[j] exp(x[k] - y[j]) from j = k on. In units of exp(-y[k]),
/// that sum cannot overflow.
void differentiateLogarithms(const double* x, const double* g, double* gradX, LongType length) {
  scanLogarithms(x, gradX, length);

  double sum = 0;
  double next = gradX[length - 1];
  for (LongType k = length - 1; k >= 0; --k) {
    const double y = gradX[k];
    sum = g[k] + sum * shareOf(y, next);
    gradX[k] = sum * shareOf(x[k], y);
    next = y;
  }
}

/// The slices along the call's axis, as dense rows of float64.
class ScannedRows {
 public:
  explicit ScannedRows(const Context& block)
      : axis_(AxisSet::of({block.intArg(0, -1)}, block.input(0).rankOf())) {}

  NDArray of(const NDArray& array) const {
    return kernels::contiguous(views::moveToBack(array, axis_), DOUBLE);
  }

  /// Calls `body(first, row, length)` for each row of `out`, whose position is `first`.
  void fill(const NDArray& out, FunctionRef<void(LongType, double*, LongType)> body) const {
    constexpr LongType kCost = 64;
    if (out.isEmpty()) return;

    const kernels::DenseOutput rows(views::moveToBack(out, axis_), DOUBLE);
    const LongType length = lengthAlong(out.dims(), axis_);
    parallel_for(out.lengthOf() / length, grainFor(kCost * length),
                 [&](LongType begin, LongType end) {
                   for (LongType first = begin * length; first < end * length; first += length) {
                     body(first, rows.data<double>() + first, length);
                   }
                 });
    rows.commit();
  }

 private:
  AxisSet axis_;
};

}  // namespace

CONFIGURABLE_OP_IMPL(logcumsumexp, 1, 1, true, 0, -2) {
  const ScannedRows rows(block);
  const NDArray x = rows.of(block.input(0));
  rows.fill(block.output(0), [&](LongType first, double* y, LongType length) {
    scanLogarithms(x.data<double>() + first, y, length);
  });
  return Status::OK;
}

DECLARE_TYPES(logcumsumexp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(logcumsumexp) {
  op.summary("The logarithm of the running sum of exponentials along the axis, without overflow.");
  op.input("x").output("y").intArg("axis", -1).gradient("logcumsumexp_bp").onnx("LogCumSumExp");
}

CONFIGURABLE_OP_IMPL(logcumsumexp_bp, 2, 1, false, 0, -2) {
  requireShapeLike("grad", block.input(1), "x", block.input(0));

  const ScannedRows rows(block);
  const NDArray x = rows.of(block.input(0));
  const NDArray g = rows.of(block.input(1));
  rows.fill(block.output(0), [&](LongType first, double* gradX, LongType length) {
    differentiateLogarithms(x.data<double>() + first, g.data<double>() + first, gradX, length);
  });
  return Status::OK;
}

DECLARE_TYPES(logcumsumexp_bp) {
  allowFloats(getOpDescriptor()->setAliasSafe(false));
}

DESCRIBE_OP(logcumsumexp_bp) {
  op.summary("The gradient of logcumsumexp.");
  op.input("x").input("grad").output("grad_x").intArg("axis", -1);
}

}  // namespace sd::ops
