// Pooling along one to three spatial axes, in the layout of ONNX and PyTorch.
#include "formulas/arithmetic.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/reduce.h"
#include "kernels/windows/pooling.h"
#include "ops/common/dtype_rules.h"
#include "ops/convolution/listed_window.h"

namespace sd::ops {
namespace {

using PoolKind = kernels::Pooling::Kind;

/// The kernel's sizes, alone or with the usual lists. Without any, the window is the whole image.
ListedWindow poolWindow(const NDArray& x, DimSpan lists, AutoPad autoPad) {
  const int rank = spatialRankOf(x);
  if (lists.empty()) return {x.dims().from(2), {}};

  require(lists.size() == rank || lists.size() == 5 * rank,
          "window must have 0, {} or {} numbers for x of shape {}, got {}", rank, 5 * rank,
          x.dims(), lists);
  return {lists.first(rank), lists.from(rank), autoPad};
}

class AnyRankPooling {
 public:
  AnyRankPooling(const Context& block, PoolKind kind)
      : AnyRankPooling(block, kind, kind == PoolKind::Norm ? 1 : 0) {}

  Shape outputShape() const {
    return {x_.dataType(),
            imageDims(x_.sizeAt(0), x_.sizeAt(1), outputLengths(pooling_.window), x_.rankOf() - 2)};
  }

  Shape gradientShape() const {
    requireDims("grad", block_.input(1), outputShape().dims());
    requireTypeLike("grad", block_.input(1), "x", x_);
    return x_.shape();
  }

  Status run() const {
    if (block_.output(0).isEmpty()) return Status::OK;

    const NDArray x = withThreeSpatialAxes(x_);
    const NDArray y = withThreeSpatialAxes(block_.output(0));
    if (isGlobal_ && pooling_.kind == PoolKind::Mean) {
      const NDArray sums = kernels::reduced(kernels::Fold::Sum, x, AxisSet::of({2, 3, 4}, 5));
      const kernels::Literal count(static_cast<double>(pooling_.window.taps()));
      kernels::map(formula::quotient, {sums, count}, {y});
    } else {
      kernels::pool(pooling_, x, y);
      discountOverhang(y);
    }
    return Status::OK;
  }

  Status runGradient() const {
    NDArray g = withThreeSpatialAxes(block_.input(1));
    if (pooling_.kind == PoolKind::PaddedMean && !g.isEmpty()) {
      NDArray own = NDArray::uninitialized(Shape(computeType(g.dataType()), g.dims()));
      kernels::copy(g, own);
      discountOverhang(own);
      g = std::move(own);
    }
    kernels::poolGradient(pooling_, withThreeSpatialAxes(x_), g,
                          withThreeSpatialAxes(block_.output(0)));
    return Status::OK;
  }

  /// After run().
  void locateMaxima(const NDArray& indices, bool isColumnMajor) const {
    if (indices.isEmpty()) return;

    const kernels::Window& window = pooling_.window;
    const kernels::DenseOutput dense(withThreeSpatialAxes(indices), INT64);
    kernels::locateMaxima(window, withThreeSpatialAxes(x_), withThreeSpatialAxes(block_.output(0)),
                          0, 1, dense.array());

    const Dims size = window.along(&kernels::WindowAxis::input);
    const auto inColumnMajorOrder = [&](LongType pixel) {
      const LongType row = pixel / size[2];
      return (pixel % size[2] * size[1] + row % size[1]) * size[0] + row / size[1];
    };

    const LongType pixels = window.inputPixels();
    const LongType windows = window.outputPixels();
    LongType* index = dense.data<LongType>();
    for (LongType origin = 0; origin < x_.lengthOf(); origin += pixels) {
      for (LongType k = 0; k < windows; ++k, ++index) {
        if (*index >= 0) *index = origin + (isColumnMajor ? inColumnMajorOrder(*index) : *index);
      }
    }
    dense.commit();
  }

 private:
  AnyRankPooling(const Context& block, PoolKind kind, int autoPadIndex)
      : block_(block),
        x_(block.input(0)),
        isGlobal_(block.numI() <= autoPadIndex + 1),
        listed_(poolWindow(x_, intsFrom(block, autoPadIndex + 1), autoPadArg(block, autoPadIndex))),
        pooling_{kind, listed_.over(x_.dims().from(2), block.boolArg(0, false))} {
    if (kind == PoolKind::Mean && block.boolArg(1, false)) pooling_.kind = PoolKind::PaddedMean;
    if (kind == PoolKind::Norm) {
      pooling_.exponent = block.intArg(0, 2);
      require(pooling_.exponent >= 1, "p must be at least 1, got {}", pooling_.exponent);
    }
  }

  /// The kernel divides by all the taps, but those beyond the padding count only on request.
  void discountOverhang(const NDArray& means) const {
    if (pooling_.kind != PoolKind::PaddedMean || block_.boolArg(2, false)) return;

    for (int k = 0; k < kernels::kSpatialAxes; ++k) {
      const kernels::WindowAxis& axis = pooling_.window.axes[k];
      const LongType counted = axis.kernel - listed_.tapsOverhanging(pooling_.window, k);
      if (counted == axis.kernel) continue;

      const NDArray last = views::pick(means, 2 + k, axis.output - 1);
      kernels::map(formula::scale, {last}, {last},
                   {static_cast<double>(axis.kernel) / static_cast<double>(counted)});
    }
  }

  const Context& block_;
  const NDArray& x_;
  bool isGlobal_;
  ListedWindow listed_;
  kernels::Pooling pooling_;
};

void describePoolArguments(OpDescription& op, PoolKind kind) {
  if (kind == PoolKind::Norm) op.intArg("p", 2);
  describeAutoPad(op);
  op.intArgs("window").about(
      "the kernel's size along each spatial axis, and perhaps the lists of convolution; or nothing "
      "for the whole image");
  op.boolArg("ceil_mode", false).about("keeps a last window that overhangs the padding");
  if (kind == PoolKind::Mean) {
    op.boolArg("count_include_pad", false);
    op.boolArg("count_overhang", false)
        .about("whether what lies beyond the padding counts with it");
  }
}

void describePool(OpDescription& op, PoolKind kind) {
  op.input("x").shaped(kAnyImages).output("y").shaped("[N, C] and the spatial axes");
  describePoolArguments(op.keepsLayout(), kind);
}

}  // namespace

/// The op NAME and its gradient. The body of its description follows.
#define ANY_RANK_POOL_OP_IMPL(NAME, TYPES, KIND)                            \
  CUSTOM_OP_IMPL(NAME##_bp, 2, 1, false, 0, -2) {                           \
    return AnyRankPooling(block, KIND).runGradient();                       \
  }                                                                         \
  DECLARE_SHAPE_FN(NAME##_bp) {                                             \
    return block.outputShapes(AnyRankPooling(block, KIND).gradientShape()); \
  }                                                                         \
  DECLARE_TYPES(NAME##_bp) {                                                \
    allowFloats(getOpDescriptor());                                         \
  }                                                                         \
  DESCRIBE_OP(NAME##_bp) {                                                  \
    op.summary("The gradient of " #NAME ".");                               \
    op.input("x").input("grad").output("grad_x");                           \
    describePoolArguments(op.keepsLayout(), KIND);                          \
  }                                                                         \
  CUSTOM_OP_IMPL(NAME, 1, 1, false, 0, -2) {                                \
    return AnyRankPooling(block, KIND).run();                               \
  }                                                                         \
  DECLARE_SHAPE_FN(NAME) {                                                  \
    return block.outputShapes(AnyRankPooling(block, KIND).outputShape());   \
  }                                                                         \
  DECLARE_TYPES(NAME) {                                                     \
    TYPES(getOpDescriptor());                                               \
  }                                                                         \
  DESCRIBE_OP(NAME)

ANY_RANK_POOL_OP_IMPL(max_pool, allowNumberTypes, PoolKind::Max) {
  op.summary("The maximum of each window. It skips padding, and NaN unless there is nothing else.");
  describePool(op, PoolKind::Max);
  op.gradient("max_pool_bp").onnx("MaxPool").onnx("GlobalMaxPool");
}

ANY_RANK_POOL_OP_IMPL(average_pool, allowFloats, PoolKind::Mean) {
  op.summary("The mean of each window.");
  describePool(op, PoolKind::Mean);
  op.gradient("average_pool_bp").onnx("AveragePool").onnx("GlobalAveragePool");
}

ANY_RANK_POOL_OP_IMPL(lp_pool, allowFloats, PoolKind::Norm) {
  op.summary("The p-norm of each window.");
  describePool(op, PoolKind::Norm);
  op.gradient("lp_pool_bp").onnx("LpPool").onnx("GlobalLpPool");
}

#undef ANY_RANK_POOL_OP_IMPL

CUSTOM_OP_IMPL(max_pool_with_indices, 1, 2, false, 0, -2) {
  const AnyRankPooling pooling(block, PoolKind::Max);
  const Status status = pooling.run();
  pooling.locateMaxima(block.output(1), block.boolArg(1, false));
  return status;
}

DECLARE_SHAPE_FN(max_pool_with_indices) {
  const Shape values = AnyRankPooling(block, PoolKind::Max).outputShape();
  return block.outputShapes(values, values.dense(INT64));
}

DECLARE_TYPES(max_pool_with_indices) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedOutputTypes(0, {INHERIT})
      ->setAllowedOutputTypes(1, {INT64});
}

DESCRIBE_OP(max_pool_with_indices) {
  op.summary(
      "max_pool, and the position of each window's first maximum in the flattened x, or -1 for a "
      "window that lies in the padding.");
  describePool(op, PoolKind::Max);
  op.output("indices").shaped("like y").typed("int64");
  op.boolArg("column_major", false).about("counts the pixels of each channel in that order");
  op.gradient("max_pool_bp");
}

}  // namespace sd::ops
