#include <algorithm>
#include <memory>
#include <vector>

#include "arrays/interned.h"
#include "helpers/ConstantShapeHelper.h"
#include "system/op_boilerplate.h"

namespace sd {

ConstantShapeHelper& ConstantShapeHelper::getInstance() {
  static ConstantShapeHelper helper;
  return helper;
}

const LongType* ConstantShapeHelper::createShapeInfo(const Shape& shape) {
  static auto* const infos = new Interned<std::vector<LongType>>;

  const DimSpan info(shape.info(), shape.infoLength());
  return infos->get(info, [&] { return std::vector(info.begin(), info.end()); }).data();
}

LongType* detail::copyOfShapeInfo(const LongType* shapeInfo) {
  const Shape shape(shapeInfo);
  auto* copy = new LongType[shape.infoLength()];
  std::copy_n(shape.info(), shape.infoLength(), copy);
  return copy;
}

const LongType* detail::internAndFree(const LongType* shapeInfo) {
  const std::unique_ptr<const LongType[]> owner(shapeInfo);
  return ConstantShapeHelper::getInstance().createShapeInfo(Shape(shapeInfo));
}

}  // namespace sd
