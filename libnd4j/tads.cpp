#include "tads.h"

#include <cstdint>
#include <limits>

#include "abi.h"

namespace sd::libnd4j {

NDArray arrayOver(void* data, const LongType* shapeInfo, const char* what) {
  NDArray array(data, Shape(shapeInfo));
  require(!array.isS(), "{} cannot be an array of strings", what);
  require(array.hasValidMemory(), "the memory of {} is null, misaligned or closed", what);
  return array;
}

NDArray vectorOver(void* data, DataType type, LongType length, const char* what) {
  return arrayOver(data, Shape::vector(type, length).info(), what);
}

AxisSet axesIn(const int* axes, int count, int rank) {
  require(count >= 0 && (axes != nullptr || count == 0), "the list of {} axes is not valid", count);
  if (count == 0 || axes[0] == std::numeric_limits<std::int32_t>::max()) return AxisSet::all(rank);

  AxisSet set;
  for (int k = 0; k < count; ++k) set.insert(normalizeAxis(axes[k], rank));
  return set;
}

Tads::Tads(const NDArray& array, const LongType* shapeInfo, const LongType* offsets)
    : array_(array),
      shape_(shapeInfo),
      offsets_(offsets),
      count_(shape_.isEmpty() ? 0 : array.lengthOf() / shape_.length()) {
  require(offsets != nullptr || count_ == 0, "the offsets of the sub-arrays are null");
  require(shape_.dataType() == array.dataType(), "an array of {} has no sub-arrays of {}",
          array.dataType(), shape_.dataType());
}

void Tads::check(LongType index) const {
  require(index >= 0 && index < count_,
          "index {} is out of range for the {} sub-arrays of shape {} in an array of shape {}",
          index, count_, shape_.dims(), array_.dims());

  const Shape& whole = array_.shape();
  const LongType offset = offsets_[index];
  require(offset >= whole.offsetsBegin() - shape_.offsetsBegin() &&
              offset <= whole.offsetsEnd() - shape_.offsetsEnd(),
          "sub-array {}, at offset {}, lies outside its array", index, offset);
}

std::byte* Tads::addressOf(LongType index) const {
  return array_.bytes() + offsets_[index] * elementSize(shape_.dataType());
}

}  // namespace sd::libnd4j
