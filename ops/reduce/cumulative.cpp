// Running sums and products. Several axes make one scan, in row-major order.
#include <algorithm>

#include "kernels/reducing/scan.h"
#include "ops/common/checks.h"
#include "ops/reduce/reduction.h"

namespace sd::ops {
namespace {

struct ScanArguments {
  /// The axes are input 1 if there are more than `dataInputs`.
  ScanArguments(const Context& block, int dataInputs)
      : mode{block.intArg(0) == 1, block.intArg(1) == 1} {
    const int axesInput = block.width() > dataInputs ? 1 : block.width();
    const int rank = block.input(0).rankOf();
    // A scalar may be scanned as a vector, though it has no axis to walk.
    const AxisSet given =
        AxisSet::ofOrAll(givenAxes(block, axesInput, block.intArgs().from(2)), std::max(rank, 1));
    axes = rank > 0 ? given : AxisSet();
  }

  kernels::ScanMode mode;
  AxisSet axes;
};

Status runScan(const Context& block, kernels::Running total) {
  const auto [mode, axes] = ScanArguments(block, 1);
  kernels::scan(total, mode, block.input(0), axes, block.output(0));
  return Status::OK;
}

Status runScanGradient(const Context& block, kernels::Running total) {
  const auto [mode, axes] = ScanArguments(block, 2);
  const bool hasAxesInput = block.width() > 2;
  kernels::scanGradient(total, mode, block.input(0), block.input(hasAxesInput ? 2 : 1), axes,
                        block.output(0));
  if (hasAxesInput) block.output(1).assign(1);
  return Status::OK;
}

ShapeList* scanGradientShapes(Context& block) {
  const NDArray& x = block.input(0);
  const bool hasAxesInput = block.width() > 2;
  requireShapeLike("grad", block.input(hasAxesInput ? 2 : 1), "x", x);

  ShapeList* shapes = block.outputShapes(x.shape());
  if (hasAxesInput) shapes->push_back(block.input(1).shape());
  return shapes;
}

void allowScanGradientTypes(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setAllowedInputTypes(0, {ALL_FLOATS});
  op->setAllowedOutputTypes(0, {ALL_FLOATS})->setAliasSafe(false);
}

OpDescription& describeScan(OpDescription& op, const char* summary) {
  op.summary(summary).input("x");
  op.intArg("exclusive").about("1 leaves each element out of its own total");
  op.intArg("reverse").about("1 runs from the end");
  return describeAxes(op);
}

void describeScanGradient(OpDescription& op, const char* summary) {
  describeScan(op, summary).input("grad").output("grad_x");
  op.optionalOutput("ones_like_axes").shaped("like axes_input");
}

}  // namespace

CONFIGURABLE_OP_IMPL(cumsum, 1, 1, true, 0, 2) {
  return runScan(block, kernels::Running::Sum);
}

DECLARE_TYPES(cumsum) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(cumsum) {
  describeScan(op, "The running sum along the axes, or through the whole array.").output("y");
  op.gradient("cumsum_bp").onnx("CumSum").tensorflow("Cumsum");
}

CUSTOM_OP_IMPL(cumsum_bp, 2, -1, true, 0, 2) {
  return runScanGradient(block, kernels::Running::Sum);
}

DECLARE_SHAPE_FN(cumsum_bp) {
  return scanGradientShapes(block);
}

DECLARE_TYPES(cumsum_bp) {
  allowScanGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(cumsum_bp) {
  describeScanGradient(op, "The gradient of cumsum.");
}

CONFIGURABLE_OP_IMPL(cumprod, 1, 1, true, 0, 2) {
  return runScan(block, kernels::Running::Product);
}

DECLARE_TYPES(cumprod) {
  allowArithmeticTypes(getOpDescriptor());
}

DESCRIBE_OP(cumprod) {
  describeScan(op, "The running product along the axes, or through the whole array.").output("y");
  op.gradient("cumprod_bp").tensorflow("Cumprod");
}

CUSTOM_OP_IMPL(cumprod_bp, 2, 1, false, 0, 2) {
  return runScanGradient(block, kernels::Running::Product);
}

DECLARE_SHAPE_FN(cumprod_bp) {
  return scanGradientShapes(block);
}

DECLARE_TYPES(cumprod_bp) {
  allowScanGradientTypes(getOpDescriptor());
}

DESCRIBE_OP(cumprod_bp) {
  describeScanGradient(op, "The gradient of cumprod.");
}

}  // namespace sd::ops
