// An op of one's own, with its gradient. docs/writing-ops.md goes through this file.
#include <ndops/op.h>

#include <algorithm>
#include <cmath>

namespace sd::ops {
namespace {

double thresholdOf(const Context& block) {
  const double threshold = block.floatArg(0, 0.5);
  require(threshold >= 0, "threshold must not be negative, got {}", threshold);
  return threshold;
}

}  // namespace

CONFIGURABLE_OP_IMPL(softshrink, 1, 1, true, -2, 0) {
  const NDArray& x = block.input(0);

  dispatch<RealTypes>(x.dataType(), [&]<class T>() {
    const auto threshold = static_cast<T>(thresholdOf(block));
    Iterator({block.output(0), x}).forEachRun([&](const Run& run) {
      for (LongType i = 0; i < run.length; ++i) {
        const T value = run.at<T>(1, i);
        run.at<T>(0, i) = value - std::clamp(value, -threshold, threshold);
      }
    });
  });
  return Status::OK;
}

DECLARE_TYPES(softshrink) {
  getOpDescriptor()->setAllowedInputTypes({FLOAT32, DOUBLE})->setSameMode(true);
}

DESCRIBE_OP(softshrink) {
  op.summary("Moves each element towards 0 by the threshold, but not past it.");
  op.input("x").floatArg("threshold", 0.5).output("y");
  op.gradient("softshrink_bp");
}

CONFIGURABLE_OP_IMPL(softshrink_bp, 2, 1, true, -2, 0) {
  const NDArray& x = block.input(0);
  const NDArray& grad = block.input(1);
  require(grad.dataType() == x.dataType(), "grad must be {}, got {}", x.dataType(),
          grad.dataType());

  dispatch<RealTypes>(x.dataType(), [&]<class T>() {
    const auto threshold = static_cast<T>(thresholdOf(block));
    Iterator({block.output(0), x, grad}).forEachRun([&](const Run& run) {
      for (LongType i = 0; i < run.length; ++i) {
        run.at<T>(0, i) = std::abs(run.at<T>(1, i)) > threshold ? run.at<T>(2, i) : 0;
      }
    });
  });
  return Status::OK;
}

DECLARE_TYPES(softshrink_bp) {
  getOpDescriptor()->setAllowedInputTypes({FLOAT32, DOUBLE})->setSameMode(true);
}

DESCRIBE_OP(softshrink_bp) {
  op.summary("The gradient of softshrink.");
  op.input("x").input("grad").floatArg("threshold", 0.5).output("grad_x");
}

}  // namespace sd::ops
