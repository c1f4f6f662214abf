// The dialect's members of NDArray that look at its shape or make views of it.
#include <algorithm>

#include "dialect/axis_list.h"
#include "ndops/ndarray.h"
#include "ndops/result_set.h"
#include "ndops/views.h"

namespace sd {
namespace {

/// `dims` with a -1 replaced by the size that gives `length` elements.
Dims completed(DimSpan dims, LongType length) {
  Dims full = dims;
  LongType* open = std::ranges::find(full, -1);
  if (open == full.end()) return full;

  *open = 1;
  const LongType known = productOf(full);
  require(known > 0 && length % known == 0, "{} elements do not fit the shape {}", length, dims);
  *open = length / known;
  return full;
}

}  // namespace

bool NDArray::isVector() const {
  if (isEmpty()) return false;
  return rankOf() == 1 || (rankOf() == 2 && lengthOf() > 1 && (sizeAt(0) == 1 || sizeAt(1) == 1));
}

bool NDArray::isSameShape(DimSpan dims) const {
  return std::ranges::equal(dims, this->dims(), [](LongType wanted, LongType size) {
    return wanted == -1 || wanted == size;
  });
}

LongType NDArray::positionOf(DimSpan indices) const {
  require(indices.size() == rankOf(), "the indices {} do not fit the shape {}", indices, dims());

  LongType position = 0;
  for (int axis = 0; axis < rankOf(); ++axis) {
    require(indices[axis] >= 0 && indices[axis] < dims()[axis],
            "the indices {} are out of range for shape {}", indices, dims());
    position = position * dims()[axis] + indices[axis];
  }
  return position;
}

NDArray NDArray::e(LongType position) const {
  return NDArray(addressOf(position), Shape::scalar(dataType())).dup();
}

NDArray NDArray::reshape(char order, DimSpan dims, bool /*copy*/) const {
  const Dims full = completed(dims, lengthOf());
  require(productOf(full) == lengthOf(), "the shape {} cannot become {}", this->dims(), dims);

  if (auto view = views::tryReshape(*this, full)) return std::move(*view);

  NDArray copy = uninitialized(Shape(dataType(), full, order));
  copy.assign(*this);
  return copy;
}

NDArray NDArray::permute(const Axes& axes) const {
  return views::permute(*this, widened(axes));
}

NDArray NDArray::transpose() const {
  return views::transpose(*this);
}

bool NDArray::reshapei(char order, DimSpan dims, bool copy) {
  *this = reshape(order, dims, copy);
  return true;
}

bool NDArray::permutei(const Axes& axes) {
  *this = permute(axes);
  return true;
}

void NDArray::tileToShape(DimSpan dims, const NDArray& target) const {
  require(target.dims() == dims, "the target must have shape {}, got {}", dims, target.dims());
  target.assign(views::broadcast(*this, dims));
}

ResultSet NDArray::allTensorsAlongDimension(const Axes& axes) const {
  const AxisSet spanned = AxisSet::ofOrAll(widened(axes), rankOf());
  const NDArray moved = views::moveToBack(*this, spanned);
  const int split = rankOf() - spanned.size();
  const Shape outer(dataType(), moved.dims().first(split), moved.strides().first(split), 'c');
  const Shape inner(dataType(), moved.dims().from(split), moved.strides().from(split), 'c');

  ResultSet tensors;
  if (shape_.isShapeless()) return tensors;

  for (LongType k = 0; k < outer.length(); ++k) {
    tensors.push_back(new NDArray(moved.view(inner, outer.offsetOf(k))));
  }
  return tensors;
}

}  // namespace sd
