#include "kernels/moving/copy.h"
#include "kernels/windows/pooling.h"
#include "ops/convolution/geometry.h"

namespace sd::ops {
namespace {

/// For the integers (factors..., channels_first).
struct Upsampling {
  Upsampling(const Context& block, int spatialRank)
      : x(block.input(0)),
        firstAxis(block.intArg(spatialRank, 0) != 0 ? 2 : 1),
        factors(block.intArgs().first(spatialRank)) {
    requireRank("x", x, spatialRank + 2);
    for (const LongType factor : factors) {
      require(factor > 0, "the factors must be positive, got {}", factors);
    }
  }

  Shape outputShape() const {
    Dims dims = x.dims();
    for (int k = 0; k < factors.size(); ++k) {
      dims[firstAxis + k] = checkedProduct(dims[firstAxis + k], factors[k]);
    }
    return {x.dataType(), dims, x.ordering()};
  }

  Status run(const NDArray& y) const {
    if (y.isEmpty()) return Status::OK;

    // Each spatial axis of the output splits in two, and x is broadcast along the inner one.
    NDArray source = x.view();
    Dims blocks = x.dims();
    for (int k = factors.size() - 1; k >= 0; --k) {
      source = views::insertAxis(source, firstAxis + k + 1);
      blocks.insert(firstAxis + k + 1, factors[k]);
    }
    kernels::copy(source, views::tryReshape(y, blocks).value());
    return Status::OK;
  }

  const NDArray& x;
  int firstAxis;
  DimSpan factors;
};

/// The factors come from the shapes, so channels_first may stand alone.
struct UpsamplingGradient {
  UpsamplingGradient(const Context& block, int spatialRank)
      : x(block.input(0)),
        g(block.input(1)),
        layout(AxisLayout::ofImages(spatialRank,
                                    block.intArg(block.numI() == 1 ? 0 : spatialRank, 0) == 0)) {
    const Dims small = layout.canonical(x.dims(), "x");
    const Dims large = layout.canonical(g.dims(), "grad");
    requireDims("grad", g, layout.arranged(small[0], small[1], DimSpan(large).from(2)));
    if (x.isEmpty()) return;

    for (int k = 0; k < kernels::kSpatialAxes; ++k) {
      const LongType factor = large[2 + k] / small[2 + k];
      require(factor > 0, "grad of shape {} is smaller than x of shape {}", g.dims(), x.dims());
      sums.window.axes[k] = {
          .input = large[2 + k], .output = small[2 + k], .kernel = factor, .stride = factor};
    }
  }

  Shape outputShape() const { return x.shape().dense(g.dataType()); }

  Status run(const NDArray& dx) const {
    kernels::pool(sums, layout.view(g), layout.view(dx));
    return Status::OK;
  }

  const NDArray& x;
  const NDArray& g;
  AxisLayout layout;
  kernels::Pooling sums = {kernels::Pooling::Kind::Sum, {}};
};

void describeUpsampling(OpDescription& op, int spatialRank) {
  op.input("x").shaped(ImageShapes::of(spatialRank).input);
  op.output("y").shaped("x with each spatial axis times its factor");
  if (spatialRank == 3) op.intArg("factor_d");
  op.intArg("factor_h").intArg("factor_w").intArg("channels_first", 0);
}

void describeUpsamplingGradient(OpDescription& op) {
  op.input("x").input("grad").output("grad_x").typed("like grad");
  op.intArgs("arguments").about("those of the forward op, or channels_first alone");
}

}  // namespace

CUSTOM_OP_IMPL(upsampling2d, 1, 1, false, 0, 2) {
  return Upsampling(block, 2).run(block.output(0));
}

DECLARE_SYN(upsampling, upsampling2d);

DECLARE_SHAPE_FN(upsampling2d) {
  return block.outputShapes(Upsampling(block, 2).outputShape());
}

DECLARE_TYPES(upsampling2d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(upsampling2d) {
  op.summary("Repeats each pixel factor_h by factor_w times.").gradient("upsampling2d_bp");
  describeUpsampling(op, 2);
}

CUSTOM_OP_IMPL(upsampling2d_bp, 2, 1, false, 0, 0) {
  return UpsamplingGradient(block, 2).run(block.output(0));
}

DECLARE_SYN(upsampling_bp, upsampling2d_bp);

DECLARE_SHAPE_FN(upsampling2d_bp) {
  return block.outputShapes(UpsamplingGradient(block, 2).outputShape());
}

DECLARE_TYPES(upsampling2d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(upsampling2d_bp) {
  describeUpsamplingGradient(op.summary("The gradient of upsampling2d."));
}

CUSTOM_OP_IMPL(upsampling3d, 1, 1, false, 0, 3) {
  return Upsampling(block, 3).run(block.output(0));
}

DECLARE_SHAPE_FN(upsampling3d) {
  return block.outputShapes(Upsampling(block, 3).outputShape());
}

DECLARE_TYPES(upsampling3d) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(upsampling3d) {
  op.summary("As upsampling2d along three axes.").gradient("upsampling3d_bp");
  describeUpsampling(op, 3);
}

CUSTOM_OP_IMPL(upsampling3d_bp, 2, 1, false, 0, 0) {
  return UpsamplingGradient(block, 3).run(block.output(0));
}

DECLARE_SHAPE_FN(upsampling3d_bp) {
  return block.outputShapes(UpsamplingGradient(block, 3).outputShape());
}

DECLARE_TYPES(upsampling3d_bp) {
  allowAnyFloats(getOpDescriptor());
}

DESCRIBE_OP(upsampling3d_bp) {
  describeUpsamplingGradient(op.summary("The gradient of upsampling3d."));
}

}  // namespace sd::ops
