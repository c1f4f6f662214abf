#include <algorithm>
#include <memory>
#include <mutex>
#include <set>
#include <vector>

#include "helpers/ConstantShapeHelper.h"
#include "system/op_boilerplate.h"
#include "threads/fork_safe_mutex.h"

namespace sd {
namespace {

struct Lexicographic {
  using is_transparent = void;

  bool operator()(DimSpan a, DimSpan b) const {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
  }
};

}  // namespace

ConstantShapeHelper& ConstantShapeHelper::getInstance() {
  static ConstantShapeHelper helper;
  return helper;
}

const LongType* ConstantShapeHelper::createShapeInfo(const Shape& shape) {
  static ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  static auto* const interned = new std::set<std::vector<LongType>, Lexicographic>;

  const DimSpan info(shape.info(), shape.infoLength());
  const auto found = interned->find(info);
  return (found != interned->end() ? found : interned->emplace(info.begin(), info.end()).first)
      ->data();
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
