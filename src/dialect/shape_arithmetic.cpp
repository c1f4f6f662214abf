#include <algorithm>

#include "dialect/axis_list.h"
#include "errors/message.h"
#include "helpers/ConstantShapeHelper.h"
#include "helpers/ShapeUtils.h"

namespace sd {

std::string ShapeUtils::shapeAsString(const std::vector<LongType>& dims) {
  return message("{}", DimSpan(dims));
}

std::string ShapeUtils::shapeAsString(const NDArray* array) {
  return message("{}", array->dims());
}

std::string ShapeUtils::shapeAsString(const LongType* shapeInfo) {
  return message("{}", Shape(shapeInfo).dims());
}

void ShapeUtils::updateStridesAndType(LongType* shapeInfo, DataType type, char order) {
  const Shape shape(type, {shapeInfo + 1, static_cast<int>(shapeInfo[0])}, order);
  std::copy_n(shape.info(), shape.infoLength(), shapeInfo);
}

void ShapeUtils::updateStridesAndType(LongType* shapeInfo, const LongType* typeSource, char order) {
  updateStridesAndType(shapeInfo, Shape(typeSource).dataType(), order);
}

ShapeUtils::Axes ShapeUtils::evalBroadcastBackwardAxis(const Shaped& operand,
                                                       const Shaped& result) {
  const DimSpan small = operand.shape.dims();
  const DimSpan large = result.shape.dims();
  const int added = large.size() - small.size();

  Axes axes;
  for (int axis = 0; axis < large.size(); ++axis) {
    if (axis < added || small[axis - added] != large[axis]) axes.push_back(axis);
  }
  return axes;
}

ShapeUtils::Axes ShapeUtils::evalDimsToExclude(int rank, const Axes& axes) {
  require(rank >= 0 && rank <= kMaxRank, "the rank must be in [0, {}], got {}", kMaxRank, rank);
  const AxisSet listed = AxisSet::of(widened(axes), rank);

  Axes others;
  for (int axis = 0; axis < rank; ++axis) {
    if (!listed.contains(axis)) others.push_back(axis);
  }
  return others;
}

const LongType* ShapeUtils::evalReduceShapeInfo(char order, const Axes& axes, const Shaped& array,
                                                DataType type, bool keepDims, bool oldShapes,
                                                memory::Workspace* /*workspace*/) {
  const AxisSet reduced = AxisSet::ofOrAll(widened(axes), array.shape.rank());
  Dims dims = reducedDims(array.shape.dims(), reduced, keepDims);
  while (oldShapes && !keepDims && dims.size() < 2) {
    dims.insert(reduced.contains(0) ? 0 : dims.size(), 1);
  }
  return ConstantShapeHelper::getInstance().createShapeInfo(type, order, dims);
}

std::vector<LongType> ShapeUtils::composeShapeUsingDimsAndIdx(
    const std::vector<LongType>& dimsAndPositions) {
  require(dimsAndPositions.size() % 2 == 0, "{} must list as many positions as dimensions",
          DimSpan(dimsAndPositions));

  const int rank = static_cast<int>(dimsAndPositions.size() / 2);
  std::vector<LongType> dims(rank);
  for (int k = 0; k < rank; ++k) {
    dims[normalizeAxis(dimsAndPositions[rank + k], rank)] = dimsAndPositions[k];
  }
  return dims;
}

bool ShapeUtils::copyVectorPart(Axes& target, const Axes& source, int count, int offset) {
  if (count < 0 || offset < 0 || std::ssize(source) - offset < count) return false;

  target.insert(target.end(), source.begin() + offset, source.begin() + offset + count);
  return true;
}

}  // namespace sd
