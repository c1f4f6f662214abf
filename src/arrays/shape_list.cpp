#include "ndops/shape_list.h"

namespace sd {

ShapeList::ShapeList() = default;

ShapeList::ShapeList(std::initializer_list<const LongType*> shapeInfos) {
  for (const LongType* shapeInfo : shapeInfos) push_back(shapeInfo);
}

ShapeList::ShapeList(const std::vector<const LongType*>& shapeInfos) {
  for (const LongType* shapeInfo : shapeInfos) push_back(shapeInfo);
}

ShapeList::~ShapeList() = default;

void ShapeList::push_back(const Shape& shape) {
  if (copiesInUse_ == copies_.size()) {
    copies_.push_back(std::make_unique<Shape>(shape));
  } else {
    *copies_[copiesInUse_] = shape;
  }
  borrow(*copies_[copiesInUse_++]);
}

}  // namespace sd
