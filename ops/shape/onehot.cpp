// Masks made from integers: one-hot vectors, and the leading steps of sequences.
#include <algorithm>

#include "ops/shape/arguments.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// The bits of `value` in `type`, which is as wide as T.
template <class T>
T bitsOfValue(double value, DataType type) {
  T bits = 0;
  NDArray(&bits, Shape::scalar(type)).p(0, value);
  return bits;
}

struct OnehotArguments {
  explicit OnehotArguments(const Context& block)
      : axis(normalizeAxis(block.intArg(0, -1), block.input(0).rankOf() + 1)),
        wraps(block.boolArg(0, false)) {
    require(block.numI() > 1 || block.width() > 1, "depth is needed, as an argument or as input 1");
    depth =
        block.numI() > 1 ? block.intArg(1) : shapes::readScalar<LongType>("depth", block.input(1));
    require(depth > 0, "depth must be positive, got {}", depth);
  }

  int axis;
  bool wraps;
  LongType depth;
};

/// For a row-major `y` that is not empty.
template <class T>
void markIndices(const NDArray& indices, OnehotArguments arguments, double onValue, double offValue,
                 const NDArray& y) {
  const PoolVector<LongType> values = kernels::readIntegers(indices);
  const T on = bitsOfValue<T>(onValue, y.dataType());
  const LongType depth = arguments.depth;
  const LongType inner = productOf(y.dims().from(arguments.axis + 1));
  T* marks = reinterpret_cast<T*>(y.bytes());

  y.assign(offValue);
  parallel_for(std::ssize(values), grainFor(8), [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      const LongType index = values[k] < 0 && arguments.wraps ? values[k] + depth : values[k];
      if (index >= 0 && index < depth) marks[(k / inner * depth + index) * inner + k % inner] = on;
    }
  });
}

/// For a row-major `y` that is not empty.
template <class T>
void markPrefixes(const NDArray& lengths, const NDArray& y) {
  const PoolVector<LongType> values = kernels::readIntegers(lengths);
  const T one = bitsOfValue<T>(1, y.dataType());
  const LongType width = y.sizeAt(-1);

  parallel_for(std::ssize(values), grainFor(width), [&](LongType begin, LongType end) {
    T* marks = reinterpret_cast<T*>(y.bytes()) + begin * width;
    for (LongType row = begin; row < end; ++row) {
      const LongType length = std::clamp<LongType>(values[row], 0, width);
      marks = std::fill_n(marks, length, one);
      marks = std::fill_n(marks, width - length, T{0});
    }
  });
}

}  // namespace

CUSTOM_OP_IMPL(onehot, 1, 1, false, -2, -2) {
  const OnehotArguments arguments(block);
  double on = block.floatArg(0, 1);
  double off = block.floatArg(1, 0);
  if (block.width() > 2) {
    on = shapes::readScalar<double>("on", block.input(2));
    off = block.width() > 3 ? shapes::readScalar<double>("off", block.input(3)) : 0;
  }
  if (block.output(0).isEmpty()) return Status::OK;

  const DataType type = block.output(0).dataType();
  const kernels::DenseOutput y(block.output(0), type);
  dispatchWidth(type,
                [&]<class T>() { markIndices<T>(block.input(0), arguments, on, off, y.array()); });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(onehot) {
  const OnehotArguments arguments(block);
  const NDArray& indices = block.input(0);
  Dims dims = indices.shape().isShapeless() ? Dims{0} : Dims(indices.dims());
  dims.insert(indices.shape().isShapeless() ? 1 : arguments.axis, arguments.depth);
  return block.outputShapes(Shape(shapes::fixedWidthType(block.dtypeArg(0, FLOAT32)), dims));
}

DECLARE_TYPES(onehot) {
  shapes::allowAnyOutput(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(onehot) {
  op.summary("Along a new axis of size depth, the value on at each index and off elsewhere.");
  op.input("indices").indices().optionalInput("depth_input").indices().optionalInput("on_input");
  op.optionalInput("off_input");
  op.output("y").shaped("indices with depth inserted at axis").typed("given by dtype");
  op.intArg("axis", -1).optionalIntArg("depth").floatArg("on", 1).floatArg("off", 0);
  op.boolArg("wraps", false).about("a negative index counts from the end");
  op.dtypeArg("dtype", FLOAT32).onnx("OneHot").tensorflow("OneHot");
}

CUSTOM_OP_IMPL(sequence_mask, 1, 1, false, 0, 0) {
  if (block.output(0).isEmpty()) return Status::OK;

  const DataType type = block.output(0).dataType();
  const kernels::DenseOutput y(block.output(0), type);
  dispatchWidth(type, [&]<class T>() { markPrefixes<T>(block.input(0), y.array()); });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(sequence_mask) {
  const NDArray& lengths = block.input(0);
  const bool hasWidthInput = block.width() > 1;
  LongType width =
      hasWidthInput ? shapes::readScalar<LongType>("maxlen", block.input(1)) : block.intArg(0, 0);
  for (const LongType length : kernels::readIntegers(lengths)) width = std::max(width, length);

  Dims dims = lengths.shape().isShapeless() ? Dims{0} : Dims(lengths.dims());
  dims.push_back(std::max<LongType>(width, 0));
  const LongType code = block.intArg(hasWidthInput ? 0 : 1, block.dtypeArg(0, BOOL));
  const DataType type = shapes::fixedWidthType(dataTypeFromCode(code));
  return block.outputShapes(Shape(type, dims, lengths.ordering()));
}

DECLARE_TYPES(sequence_mask) {
  shapes::allowAnyOutput(getOpDescriptor(), {ALL_INTS});
}

DESCRIBE_OP(sequence_mask) {
  op.summary("For each length, a row that starts with that many ones.");
  op.input("lengths").indices().optionalInput("maxlen_input").indices();
  op.output("mask").shaped("lengths, then the larger of maxlen and the largest length");
  op.typed("given by dtype_code or dtype").optionalIntArg("maxlen");
  op.optionalIntArg("dtype_code").dtypeCode().about("the first integer if maxlen is an input");
  op.dtypeArg("dtype", BOOL);
}

}  // namespace sd::ops
