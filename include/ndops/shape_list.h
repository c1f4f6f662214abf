#pragma once

#include <initializer_list>
#include <memory>
#include <vector>

#include "ndops/export.h"
#include "ndops/shape.h"

namespace sd {

/// The shapes that a shape function receives or returns. It keeps its storage when cleared.
class NDOPS_API ShapeList {
 public:
  ShapeList();
  ShapeList(std::initializer_list<const LongType*> shapeInfos);
  explicit ShapeList(const std::vector<const LongType*>& shapeInfos);
  ~ShapeList();

  int size() const { return static_cast<int>(entries_.size()); }

  /// Both throw if `index` is out of range.
  const Shape& shape(int index) const {
    require(index >= 0 && index < size(), "shape {} is missing: there are {}", index, size());
    return *entries_[index];
  }
  const LongType* at(int index) const { return shape(index).info(); }

  /// Both append a copy.
  void push_back(const Shape& shape);
  void push_back(const LongType* shapeInfo) { push_back(Shape(shapeInfo)); }

  /// Appends `shape` itself, which must outlive its entry.
  void borrow(const Shape& shape) { entries_.push_back(&shape); }

  void clear() {
    entries_.clear();
    copiesInUse_ = 0;
  }

 private:
  std::vector<const Shape*> entries_;
  std::vector<std::unique_ptr<Shape>> copies_;
  std::size_t copiesInUse_ = 0;
};

}  // namespace sd
