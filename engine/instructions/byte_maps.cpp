#include "engine/instructions/byte_maps.h"

#include <cstring>

#include "arrays/axis_order.h"
#include "blas/byte_convolution.h"
#include "kernels/moving/dense.h"

namespace sd::engine {
namespace {

const NDArray& levelsOf(const Input& input, DataType type) {
  const NDArray& levels = input.tensor();
  require(levels.dataType() == type, "the levels must be {} like their zero point, got {}", type,
          levels.dataType());
  return levels;
}

/// A spent input if there is one like it, and else an array in the layout of the longest.
NDArray resultAmong(std::span<const Input> inputs, DataType type, DimSpan dims) {
  const NDArray* longest = &inputs[0].tensor();
  for (const Input& input : inputs) {
    const NDArray& array = input.tensor();
    if (input.mayBeOverwritten() && array.dataType() == type && array.dims() == dims) {
      return array.view();
    }
    if (array.lengthOf() > longest->lengthOf()) longest = &array;
  }

  if (longest->rankOf() != dims.size()) return NDArray::uninitialized(Shape(type, dims));
  return newArrayInOrder(type, dims, axisOrderOf(*longest));
}

kernels::LevelTable::Entries entriesOf(const NDArray& results) {
  kernels::LevelTable::Entries entries;
  std::memcpy(entries.data(), kernels::contiguous(results).bytes(), entries.size());
  return entries;
}

}  // namespace

ByteTable::ByteTable(DataType inputType, const NDArray& results)
    : inputType_(inputType), type_(results.dataType()), table_(entriesOf(results)) {}

void ByteTable::run(Operands operands, Session& /*session*/) const {
  const NDArray& x = levelsOf(operands.inputs[0], inputType_);
  NDArray y = resultAmong(operands.inputs, type_, x.dims());
  table_.lookUp(x, y);
  operands.outputs[0] = std::move(y);
}

std::string_view ByteArithmetic::name() const {
  return arithmetic_.kind == kernels::LevelArithmetic::Kind::Sum ? "byte_add" : "byte_multiply";
}

void ByteArithmetic::run(Operands operands, Session& /*session*/) const {
  const NDArray& a = levelsOf(operands.inputs[0], types_.first);
  const NDArray& b = levelsOf(operands.inputs[1], types_.second);
  NDArray y = resultAmong(operands.inputs, types_.result, broadcastDims(a.dims(), b.dims()));
  arithmetic_.apply(a, b, y);
  operands.outputs[0] = std::move(y);
}

std::shared_ptr<const ByteArithmetic> ByteArithmetic::commuted() const {
  kernels::LevelArithmetic turned = arithmetic_;
  std::swap(turned.first, turned.second);
  return std::make_shared<const ByteArithmetic>(turned,
                                                Types{types_.second, types_.first, types_.result});
}

void ByteMean::run(Operands operands, Session& /*session*/) const {
  const NDArray& x = levelsOf(operands.inputs[0], inputType_);
  require(x.rankOf() > 2, "x must have [N, C] and spatial axes, got shape {}", x.dims());

  Dims dims = x.dims().first(2);
  while (keepsAxes_ && dims.size() < x.rankOf()) dims.push_back(1);
  NDArray y = NDArray::uninitialized(Shape(FLOAT32, dims));
  if (!y.isEmpty()) {
    kernels::averageLevels(blas::ByteImages(x, 1, zeroPoint_).array, scale_, zeroPoint_, y);
  }
  operands.outputs[0] = std::move(y);
}

}  // namespace sd::engine
