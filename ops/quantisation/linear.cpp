// Linear quantisation, with a scale for the whole array, for each index of an axis, or for each
// block.
#include <cmath>

#include "formulas/arithmetic.h"
#include "formulas/quantisation.h"
#include "kernels/elementwise/map.h"
#include "kernels/levels/levels.h"
#include "kernels/levels/range.h"
#include "ops/common/checks.h"
#include "ops/common/quantised.h"

namespace sd::ops {
namespace {

/// The inputs x, scale and perhaps zero_point, and the arguments axis and block_size.
class ScaledArray {
 public:
  explicit ScaledArray(const Context& block) : x_(block.input(0)), blockSize_(block.intArg(1, 0)) {
    require(!x_.shape().isShapeless(), "x must not be the rank-0 empty array");
    require(blockSize_ >= 0, "block_size must not be negative, got {}", blockSize_);

    const NDArray& scale = block.input(1);
    if (scale.lengthOf() == 1) blockSize_ = 0;
    if (blockSize_ > 0) axis_ = normalizeAxis(block.intArg(0, 1), x_.rankOf());

    scale_ = parameter("scale", scale, block.intArg(0, 1));
    zeroPoint_ = block.width() > 2 ? parameter("zero_point", block.input(2), block.intArg(0, 1))
                                   : NDArray::scalar(0.0F);
  }

  /// Calls `body(x, scale, zeroPoint, y)` on parts in which the first three broadcast to the last.
  template <class Body>
  void forEachPart(const NDArray& y, const Body& body) const {
    if (y.isEmpty()) return;
    if (blockSize_ == 0) return body(x_, scale_, zeroPoint_, y);

    // The whole blocks, and then the short one.
    const LongType whole = x_.sizeAt(axis_) / blockSize_;
    const auto visit = [&](LongType first, LongType count, LongType size) {
      if (count == 0 || size == 0) return;

      const auto values = [&](const NDArray& array) {
        Dims dims = array.dims();
        dims[axis_] = size;
        dims.insert(axis_, count);
        return *views::tryReshape(views::slice(array, axis_, first * blockSize_, count * size),
                                  dims);
      };
      const auto numbers = [&](const NDArray& array) {
        if (array.rankOf() == 0) return array.view();
        return views::insertAxis(views::slice(array, axis_, first, count), axis_ + 1);
      };
      body(values(x_), numbers(scale_), numbers(zeroPoint_), values(y));
    };
    visit(0, whole, blockSize_);
    visit(whole, 1, x_.sizeAt(axis_) % blockSize_);
  }

 private:
  NDArray parameter(std::string_view name, const NDArray& array, LongType axis) const {
    if (blockSize_ == 0 || array.lengthOf() == 1) return alongAxis(name, array, x_.dims(), axis);

    Dims blocks = x_.dims();
    blocks[axis_] = divideRoundingUp(blocks[axis_], blockSize_);
    requireDims(name, array, blocks);
    return array.view();
  }

  const NDArray& x_;
  LongType blockSize_;
  int axis_ = 0;
  NDArray scale_;
  NDArray zeroPoint_;
};

/// The dtype and the range of quantize_linear's result.
struct Levels {
  explicit Levels(const Context& block) {
    const NDArray* zeroPoint = block.optionalInput(2);
    type = block.dtypeArg(0, zeroPoint != nullptr ? zeroPoint->dataType() : UINT8);
    require(isInteger(type) && elementSize(type) <= 4,
            "the levels must be integers of at most 32 bits, got {}", type);
    require(zeroPoint == nullptr || zeroPoint->dataType() == type,
            "zero_point must be {} like the result", type);

    const int width = 8 * elementSize(type);
    const LongType bits = block.intArg(2, 0);
    require(bits >= 0 && bits <= width, "bits must be in [0, {}] for {}, got {}", width, type,
            bits);

    const double count = std::ldexp(1.0, bits > 0 ? static_cast<int>(bits) : width);
    lowest = isUnsigned(type) ? 0 : -count / 2;
    highest = lowest + count - 1;
  }

  DataType type;
  double lowest;
  double highest;
};

DataType dequantisedType(const Context& block) {
  const DataType type = block.dtypeArg(0, block.input(1).dataType());
  require(isFloat(type), "dtype must be a float, got {}", type);
  zeroPointOf(block, 2, "zero_point", block.input(0));
  return type;
}

/// Whether the vector kernels can go between the two arrays. They spare `map` its conversions.
bool hasOneScaleForBytes(const NDArray& floats, const NDArray& levels, const NDArray& scale,
                         const NDArray& zeroPoint) {
  return floats.dataType() == FLOAT32 && kernels::isByteType(levels.dataType()) &&
         scale.dataType() == FLOAT32 && scale.rankOf() == 0 && zeroPoint.rankOf() == 0;
}

OpDescription& describeScaledArray(OpDescription& op) {
  op.input("x").input("scale").shaped("one number, a vector along axis, or x with blocks for axis");
  op.optionalInput("zero_point").shaped("as scale, or one number");
  op.intArg("axis", 1).intArg("block_size", 0);
  return op.about("if not 0, so many neighbours along axis share a scale");
}

}  // namespace

CUSTOM_OP_IMPL(quantize_linear, 2, 1, false, 0, -2) {
  const Levels levels(block);
  const DataType xType = block.input(0).dataType();
  const DataType scaleType = block.input(1).dataType();
  const bool isWide = xType == DOUBLE || scaleType == DOUBLE || !isFloat(scaleType) ||
                      elementSize(levels.type) == 4;

  const auto quantise = [&](const NDArray& x, const NDArray& scale, const NDArray& zeroPoint,
                            const NDArray& y) {
    kernels::map(formula::toLevel, {x, scale, zeroPoint}, {y}, {levels.lowest, levels.highest},
                 isWide ? DOUBLE : FLOAT32);
  };
  ScaledArray(block).forEachPart(block.output(0), [&](const NDArray& x, const NDArray& scale,
                                                      const NDArray& zeroPoint, const NDArray& y) {
    if (hasOneScaleForBytes(x, y, scale, zeroPoint)) {
      const kernels::LevelRange range = {zeroPoint.e<int>(0), static_cast<int>(levels.lowest),
                                         static_cast<int>(levels.highest)};
      return kernels::quantise(x, scale.e<float>(0), range, y);
    }
    if (xType != scaleType || !isHalfPrecision(xType)) return quantise(x, scale, zeroPoint, y);

    const NDArray rounded = x.ulike();
    kernels::map(formula::quotient, {x, scale}, {rounded});
    quantise(rounded, kernels::Literal(1), zeroPoint, y);
  });
  return Status::OK;
}

DECLARE_SHAPE_FN(quantize_linear) {
  const ScaledArray checked(block);
  return block.outputShapes(block.input(0).shape().dense(Levels(block).type));
}

DECLARE_TYPES(quantize_linear) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS, INT32})
      ->setAllowedInputTypes(2, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_INTS});
}

DESCRIBE_OP(quantize_linear) {
  op.summary(
      "round(x / scale) + zero_point, saturated. Halves go to the even neighbour, and NaN gives 0. "
      "Two 16-bit floats of one dtype are divided in that.");
  describeScaledArray(op).intArg("bits", 0).about("if not 0, the range is that of so many bits");
  op.optionalDtypeArg("dtype").about("by default that of zero_point, or else uint8");
  op.output("y").shaped("like x").typed("by dtype").onnx("QuantizeLinear");
  op.keepsLayout();
}

CUSTOM_OP_IMPL(dequantize_linear, 2, 1, false, 0, -2) {
  const DataType type = dequantisedType(block);
  ScaledArray(block).forEachPart(block.output(0), [&](const NDArray& x, const NDArray& scale,
                                                      const NDArray& zeroPoint, const NDArray& y) {
    if (type == FLOAT32 && hasOneScaleForBytes(y, x, scale, zeroPoint)) {
      return kernels::dequantise(x, scale.e<float>(0), zeroPoint.e<int>(0), y);
    }
    kernels::map(formula::fromLevel, {x, scale, zeroPoint}, {y}, {}, type);
  });
  return Status::OK;
}

DECLARE_SHAPE_FN(dequantize_linear) {
  const ScaledArray checked(block);
  return block.outputShapes(block.input(0).shape().dense(dequantisedType(block)));
}

DECLARE_TYPES(dequantize_linear) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(1, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(dequantize_linear) {
  describeScaledArray(op.summary("(x - zero_point) * scale, for integers x."));
  op.optionalDtypeArg("dtype").about("by default that of scale");
  op.output("y").shaped("like x").typed("by dtype").onnx("DequantizeLinear");
  op.keepsLayout();
}

CUSTOM_OP_IMPL(dynamic_quantize_linear, 1, 3, false, 0, 0) {
  const NDArray& x = block.input(0);
  const auto [low, high] = kernels::rangeWithZero(x);
  const float scale = low == high ? 1 : (high - low) / 255;
  const auto zeroPoint = convertElement<std::uint8_t>(std::rint(-low / scale));

  if (x.dataType() == FLOAT32 && block.output(0).dataType() == UINT8) {
    kernels::quantise(x, scale, kernels::LevelRange::of(UINT8, zeroPoint), block.output(0));
  } else if (!x.isEmpty()) {
    kernels::map(formula::toLevel, {x, kernels::Literal(scale), kernels::Literal(zeroPoint)},
                 {block.output(0)}, {0, 255}, FLOAT32);
  }
  block.output(1).assign(scale);
  block.output(2).assign(zeroPoint);
  return Status::OK;
}

DECLARE_SHAPE_FN(dynamic_quantize_linear) {
  return block.outputShapes(block.input(0).shape().dense(UINT8), Shape::scalar(FLOAT32),
                            Shape::scalar(UINT8));
}

DECLARE_TYPES(dynamic_quantize_linear) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedOutputTypes(UINT8)
      ->setAllowedOutputTypes(1, FLOAT32);
}

DESCRIBE_OP(dynamic_quantize_linear) {
  op.summary("Quantises x to 256 levels that just cover its values and 0, in float32.");
  op.input("x").output("y").shaped("like x").typed("uint8");
  op.output("scale").shaped("[]").typed("float32");
  op.output("zero_point").shaped("[]").typed("uint8").onnx("DynamicQuantizeLinear");
  op.keepsLayout();
}

}  // namespace sd::ops
