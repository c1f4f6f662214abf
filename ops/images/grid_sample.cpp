// Spatial transformers: grids of points in [-1, 1], and images read at them.
#include "blas/product.h"
#include "kernels/resampling/point_sampling.h"
#include "ops/common/dtype_rules.h"
#include "ops/images/image_arguments.h"

namespace sd::ops {
namespace {

struct GridSampling {
  explicit GridSampling(const Context& block) {
    using kernels::PointSampling;
    const NDArray& x = block.input(0);
    const NDArray& grid = block.input(1);
    const int rank = x.rankOf() - 2;
    require(rank >= 1 && rank <= 3, "x must have [N, C] and 1 to 3 spatial axes, got shape {}",
            x.dims());
    require(grid.rankOf() == x.rankOf() && grid.sizeAt(0) == x.sizeAt(0) && grid.sizeAt(-1) == rank,
            "grid must have shape [{}, ..., {}] and the rank of x, which is {}, got {}",
            x.sizeAt(0), rank, x.dims(), grid.dims());

    sampling = {
        choiceArg(block, 0, "mode", PointSampling::Interpolation::Cubic),
        choiceArg(block, 1, "padding_mode", PointSampling::Border::Reflect),
        block.boolArg(0, false) ? PointSampling::Units::Centres : PointSampling::Units::Edges};

    const DimSpan lengths = grid.dims().from(1).first(rank);
    outputDims = x.dims().first(2);
    outputDims.append(lengths);
    pointDims = {x.sizeAt(0), productOf(lengths), rank};
    valueDims = {x.sizeAt(0), x.sizeAt(1), productOf(lengths)};
  }

  kernels::PointSampling sampling;
  Dims outputDims;

  // The grid and the output as the kernel sees them.
  Dims pointDims;
  Dims valueDims;
};

void describeAlignCorners(OpDescription& op) {
  op.boolArg("align_corners", false);
  op.about("whether -1 and 1 are the centres of the end pixels, and not their outer edges");
}

void describeGridSampling(OpDescription& op) {
  op.input("x").shaped("[N, C] and R spatial axes, 1 to 3");
  op.input("grid").shaped("[N], the spatial axes of y, and [R]");
  op.about("points (x, y, z), where x runs along the last axis");
  op.intArg("mode", 0).about("0 for linear, 1 for nearest, 2 for cubic");
  op.intArg("padding_mode", 0).about("0 for zeros, 1 repeats the border, 2 reflects the image");
  describeAlignCorners(op);
}

Dims affineGridDims(const Context& block) {
  Dims dims = kernels::readDims(block.input(1));
  require(dims.size() == 4 || dims.size() == 5,
          "size must be [N, C, H, W] or [N, C, D, H, W], got {}", dims);

  const int rank = dims.size() - 2;
  requireDims("theta", block.input(0), {dims[0], rank, rank + 1});
  dims.erase(1);
  dims.push_back(rank);
  return dims;
}

/// [points, R + 1]: the homogeneous coordinates of a grid that is not empty.
NDArray identityGrid(DimSpan gridDims, bool alignsCorners) {
  const int rank = gridDims.size() - 2;
  const DimSpan lengths = gridDims.from(1).first(rank);
  const LongType points = productOf(lengths);
  NDArray grid = NDArray::uninitialized(Shape(DOUBLE, {points, rank + 1}));

  double* coordinate = grid.data<double>();
  for (LongType point = 0; point < points; ++point) {
    LongType rest = point;
    for (int axis = rank - 1; axis >= 0; --axis) {
      const LongType length = lengths[axis];
      const LongType span = alignsCorners && length > 1 ? length - 1 : length;
      *coordinate++ =
          static_cast<double>(2 * (rest % length) + 1 - length) / static_cast<double>(span);
      rest /= length;
    }
    *coordinate++ = 1;
  }
  return grid;
}

void describeAffineGrid(OpDescription& op) {
  op.input("theta").shaped("[N, R, R + 1]");
  op.input("size").indices().about("the images' shape, with R = 2 or 3 spatial axes");
  describeAlignCorners(op);
}

}  // namespace

CUSTOM_OP_IMPL(grid_sample, 2, 1, false, 0, -2) {
  const GridSampling call(block);
  const kernels::ReshapedOutput y(block.output(0), call.valueDims);
  kernels::samplePoints(call.sampling, block.input(0),
                        views::reshape(block.input(1), call.pointDims), y.array());
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(grid_sample) {
  return block.outputShapes(Shape(block.input(0).dataType(), GridSampling(block).outputDims));
}

DECLARE_TYPES(grid_sample) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(grid_sample) {
  op.summary("Interpolates each image at the points of its grid, on which it spans [-1, 1].");
  describeGridSampling(op);
  op.output("y").shaped("[N, C] and the spatial axes of the grid");
  op.gradient("grid_sample_bp").onnx("GridSample");
}

CUSTOM_OP_IMPL(grid_sample_bp, 3, 2, false, 0, -2) {
  const GridSampling call(block);
  const kernels::ReshapedOutput dGrid(block.output(1), call.pointDims);
  kernels::samplePointsGradient(
      call.sampling, block.input(0), views::reshape(block.input(1), call.pointDims),
      views::reshape(block.input(2), call.valueDims), block.output(0), dGrid.array());
  dGrid.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(grid_sample_bp) {
  requireDims("grad", block.input(2), GridSampling(block).outputDims);
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

DECLARE_TYPES(grid_sample_bp) {
  allowFloats(getOpDescriptor());
}

DESCRIBE_OP(grid_sample_bp) {
  op.summary("The gradients of grid_sample.");
  describeGridSampling(op);
  op.input("grad").output("grad_x").output("grad_grid");
}

CUSTOM_OP_IMPL(affine_grid, 2, 1, false, 0, 0) {
  const NDArray& grid = block.output(0);
  if (grid.isEmpty()) return Status::OK;

  const NDArray identity = identityGrid(grid.dims(), block.boolArg(0, false));
  const kernels::ReshapedOutput points(grid, {grid.sizeAt(0), identity.sizeAt(0), grid.sizeAt(-1)});
  blas::multiply(identity, views::permute(block.input(0), {0, 2, 1}), points.array());
  points.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(affine_grid) {
  return block.outputShapes(Shape(block.input(0).dataType(), affineGridDims(block)));
}

DECLARE_TYPES(affine_grid) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(affine_grid) {
  op.summary("The grid for grid_sample that maps the pixels of each image by its affine matrix.");
  describeAffineGrid(op);
  op.output("grid").shaped("[N, H, W, 2] or [N, D, H, W, 3]");
  op.gradient("affine_grid_bp").onnx("AffineGrid");
}

CUSTOM_OP_IMPL(affine_grid_bp, 3, 1, false, 0, 0) {
  const NDArray& g = block.input(2);
  if (g.isEmpty()) {
    block.output(0).nullify();
    return Status::OK;
  }

  const NDArray identity = identityGrid(g.dims(), block.boolArg(0, false));
  const NDArray points = views::reshape(g, {g.sizeAt(0), identity.sizeAt(0), g.sizeAt(-1)});
  blas::multiply(views::permute(points, {0, 2, 1}), identity, block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(affine_grid_bp) {
  requireDims("grad", block.input(2), affineGridDims(block));
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(affine_grid_bp) {
  allowFloatImages(getOpDescriptor());
}

DESCRIBE_OP(affine_grid_bp) {
  op.summary("The gradient of affine_grid.");
  describeAffineGrid(op);
  op.input("grad").output("grad_theta");
}

}  // namespace sd::ops
