// A point and a box with sides along the axes, as space-partitioning trees have them.
#include <algorithm>

#include "formulas/clipping.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/statistics.h"
#include "ndops/op.h"

namespace sd::ops {

CUSTOM_OP_IMPL(cell_contains, 3, 1, false, 0, 1) {
  const NDArray centres = kernels::contiguous(block.input(0), DOUBLE);
  const NDArray reaches = kernels::contiguous(block.input(1), DOUBLE);
  const NDArray points = kernels::contiguous(block.input(2), DOUBLE);
  const double* centre = centres.data<double>();
  const double* reach = reaches.data<double>();
  const double* point = points.data<double>();

  bool isOutside = false;
  for (LongType k = 0, count = block.intArg(0); k < count && !isOutside; ++k) {
    isOutside = point[k] < centre[k] - reach[k] || point[k] > centre[k] + reach[k];
  }
  block.output(0).p(0, !isOutside);
  return Status::OK;
}

DECLARE_SHAPE_FN(cell_contains) {
  const LongType shortest =
      std::min({block.input(0).lengthOf(), block.input(1).lengthOf(), block.input(2).lengthOf()});
  require(block.intArg(0) >= 0 && block.intArg(0) <= shortest,
          "dimensions must be in [0, {}], the length of the shortest input, got {}", shortest,
          block.intArg(0));
  return block.outputShapes(Shape::scalar(BOOL));
}

DECLARE_TYPES(cell_contains) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes(BOOL);
}

DESCRIBE_OP(cell_contains) {
  op.summary("Whether none of the point's first coordinates is more than width from corner.");
  op.input("corner").input("width").input("point").output("y").shaped("[]");
  op.intArg("dimensions").about("how many coordinates count");
}

CUSTOM_OP_IMPL(knn_mindistance, 3, 1, false, 0, 0) {
  const auto flat = [&](int k) {
    return views::reshape(block.input(k), {block.input(k).lengthOf()});
  };
  const NDArray gaps =
      kernels::mapped(formula::gapToRange, {flat(0), flat(1), flat(2)}, {}, DOUBLE);
  block.output(0).p(
      0, kernels::measured(statistic::norm2, {gaps}, AxisSet::all(1), DOUBLE).e<double>(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(knn_mindistance) {
  const NDArray& point = block.input(0);
  for (const NDArray* bound : {&block.input(1), &block.input(2)}) {
    require(bound->lengthOf() == point.lengthOf() && bound->dataType() == point.dataType(),
            "all inputs must have one dtype and length, got {} {} and {} {}", point.dataType(),
            point.dims(), bound->dataType(), bound->dims());
  }
  return block.outputShapes(Shape::scalar(point.dataType()));
}

DECLARE_TYPES(knn_mindistance) {
  getOpDescriptor()->setAllowedInputTypes({ALL_FLOATS})->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(knn_mindistance) {
  op.summary("The Euclidean distance from the point to the box between lowest and highest.");
  op.input("point").input("lowest").input("highest").output("distance").shaped("[]");
}

}  // namespace sd::ops
