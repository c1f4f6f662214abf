// The members of NDArray that copy or convert elements.
#include "kernels/moving/convert.h"
#include "kernels/moving/copy.h"
#include "ndops/ndarray.h"
#include "ndops/strings.h"

namespace sd {

NDArray::NDArray(char order, DimSpan dims, const std::vector<double>& values, DataType type,
                 LaunchContext* /*context*/)
    : NDArray(uninitialized(Shape(type, dims, order))) {
  require(std::ssize(values) == lengthOf(), "the shape {} takes {} values, got {}", dims,
          lengthOf(), values.size());
  kernels::convert(DOUBLE, values.data(), type, bytes(), lengthOf());
}

NDArray NDArray::dup(char order) const {
  const bool keepsOrder = order == 'a' || shape_.isShapeless();
  NDArray copy = uninitialized(keepsOrder ? shape_ : Shape(dataType(), dims(), order));
  if (isString(dataType())) {
    copy.assign(*this);
  } else {
    kernels::copy(*this, copy);
  }
  return copy;
}

NDArray NDArray::cast(DataType type) const {
  NDArray copy = uninitialized(shape_.dense(type));
  kernels::copy(*this, copy);
  return copy;
}

void NDArray::assign(const NDArray& source) const {
  if (isString(dataType())) {
    strings::write(strings::Reader(source).texts(), *this);
  } else {
    kernels::assign(source, *this);
  }
}

void NDArray::readElement(LongType position, DataType as, void* value) const {
  kernels::convert(dataType(), addressOf(position), as, value, 1);
}

void NDArray::writeElement(LongType position, DataType from, const void* value) const {
  kernels::convert(from, value, dataType(), addressOf(position), 1);
}

}  // namespace sd
