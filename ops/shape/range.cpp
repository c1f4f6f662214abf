// Evenly spaced values.
#include <algorithm>
#include <cmath>
#include <string>

#include "kernels/moving/convert.h"
#include "ops/shape/arguments.h"
#include "ops/shape/outputs.h"

namespace sd::ops {
namespace {

/// Holds every int64 and uint64, and their differences.
using WideInteger = __int128;

/// Whole numbers as text, and floats as they are, for a message.
std::string printable(WideInteger value) {
  return value < 0 ? std::to_string(static_cast<std::int64_t>(value))
                   : std::to_string(static_cast<std::uint64_t>(value));
}

double printable(double value) {
  return value;
}

WideInteger truncated(double value) {
  require(value >= -0x1p63 && value < 0x1p64, "{} is out of range for any integer dtype", value);
  return static_cast<WideInteger>(value);
}

WideInteger truncated(WideInteger value) {
  return value;
}

/// The first element as a double or a WideInteger.
template <class T>
T firstOf(const NDArray& input) {
  if constexpr (std::is_same_v<T, double>) {
    return input.e<double>(0);
  } else {
    if (isFloat(input.dataType())) return truncated(input.e<double>(0));
    return input.dataType() == UINT64 ? T{input.e<std::uint64_t>(0)} : T{input.e<LongType>(0)};
  }
}

void requireFits(WideInteger value, DataType type) {
  const WideInteger count = WideInteger{1} << (8 * elementSize(type));
  const WideInteger lowest = isUnsigned(type) ? 0 : -count / 2;
  if (value >= lowest && value < lowest + count) return;

  fail("the value {} is out of range for {}; ask for a wider dtype", printable(value), type);
}

/// What to divide both by so that their distance does not overflow: 2, or else 1.
double unitFor(double start, double stop) {
  return std::isinf(stop - start) ? 2 : 1;
}

/// y[k] = (start + k * step) * unit, worked out in double and converted once.
void fillProgression(const NDArray& y, double start, double step, double unit) {
  constexpr int kBatch = 512;
  const LongType stride = y.strideAt(0) * elementSize(y.dataType());
  const kernels::Plane target = {y.checkedBytes(), y.dataType(), 0, stride};

  parallel_for(y.lengthOf(), kGrain, [&](LongType begin, LongType end) {
    double values[kBatch];
    const kernels::Plane batch = {reinterpret_cast<std::byte*>(values), DOUBLE, 0, sizeof(double)};
    for (LongType first = begin; first < end; first += kBatch) {
      const int count = static_cast<int>(std::min<LongType>(kBatch, end - first));
      const auto offset = static_cast<double>(first);
      for (int i = 0; i < count; ++i) values[i] = (start + (offset + i) * step) * unit;
      kernels::convert(batch, target.from(0, first), {1, count});
    }
  });
}

/// The same for integers, whose arithmetic wraps around and so needs only their width.
void fillIntegerProgression(const NDArray& y, std::uint64_t start, std::uint64_t step) {
  const kernels::DenseOutput dense(y, y.dataType());
  dispatchWidth(y.dataType(), [&]<class T>() {
    parallel_for(y.lengthOf(), kGrain, [&](LongType begin, LongType end) {
      T* values = reinterpret_cast<T*>(dense.array().bytes());
      const auto increment = static_cast<T>(step);
      auto value = static_cast<T>(start + begin * step);
#pragma GCC unroll 4
      for (LongType k = begin; k < end; ++k, value += increment) values[k] = value;
    });
  });
  dense.commit();
}

/// Evenly spaced fractions from start to stop, each truncated. The arithmetic is exact.
void fillTruncatedFractions(const NDArray& y, WideInteger start, WideInteger stop) {
  // A value is whole + part / parts, with part in [0, parts).
  const LongType parts = std::max<LongType>(y.lengthOf() - 1, 1);
  const auto partOfStep = static_cast<LongType>(((stop - start) % parts + parts) % parts);
  const WideInteger wholeOfStep = (stop - start - partOfStep) / parts;

  const kernels::DenseOutput dense(y, y.dataType());
  dispatchWidth(y.dataType(), [&]<class T>() {
    parallel_for(y.lengthOf(), kGrain, [&](LongType begin, LongType end) {
      T* values = reinterpret_cast<T*>(dense.array().bytes());
      const WideInteger partsBefore = WideInteger{begin} * partOfStep;
      WideInteger whole = start + begin * wholeOfStep + partsBefore / parts;
      auto part = static_cast<LongType>(partsBefore % parts);
      for (LongType k = begin; k < end; ++k) {
        values[k] = static_cast<T>(whole < 0 && part > 0 ? whole + 1 : whole);

        part += partOfStep;
        const bool carries = part >= parts;
        whole += wholeOfStep + (carries ? 1 : 0);
        part -= carries ? parts : 0;
      }
    });
  });
  dense.commit();
}

LongType stepsAcross(WideInteger start, WideInteger limit, WideInteger delta) {
  const WideInteger steps = (limit - start - (delta > 0 ? 1 : -1)) / delta + 1;
  return static_cast<LongType>(std::min<WideInteger>(steps, INT64_MAX));
}

LongType stepsAcross(double start, double limit, double delta) {
  const double unit = unitFor(start, limit);
  const double steps = std::ceil((limit / unit - start / unit) / delta * unit);
  require(std::isfinite(steps), "the range from {} to {} in steps of {} is not finite", start,
          limit, delta);

  // The quotient may have been rounded up past a whole number, as for (0, 2.1, 0.3).
  const double last = (start / unit + (steps - 1) * (delta / unit)) * unit;
  const bool reachesLimit = delta > 0 ? last >= limit : last <= limit;
  return std::max<LongType>(convertElement<LongType>(reachesLimit ? steps - 1 : steps), 1);
}

/// The type of the numbers that the call gives, which is also that of its result by default.
DataType naturalRangeType(const Context& block) {
  if (block.width() > 0) return block.input(0).dataType();
  return block.numI() > 0 ? INT32 : block.dataType();
}

template <class T>
struct RangeArguments {
  explicit RangeArguments(const Context& block) {
    const auto value = [&](int k) {
      if (block.width() == 0) {
        return block.numI() > 0 ? static_cast<T>(block.intArg(k))
                                : static_cast<T>(block.floatArg(k));
      }

      // As in libnd4j, whose callers may pass more than one element.
      require(!block.input(k).isEmpty(), "input {} must hold a value", k);
      return firstOf<T>(block.input(k));
    };
    const int given = block.width() > 0  ? block.width()
                      : block.numI() > 0 ? block.numI()
                                         : block.numT();
    require(given > 0, "a limit is needed, as an input or as an argument");

    start = given > 1 ? value(0) : 0;
    delta = given > 2 ? value(2) : 1;
    const T limit = value(given > 1 ? 1 : 0);
    const bool leadsAway = (limit > start && delta < 0) || (limit < start && delta > 0);
    if (start == limit || (leadsAway && block.boolArg(0, false))) return;

    require(limit > start ? delta > 0 : delta < 0, "steps of {} do not lead from {} to {}",
            printable(delta), printable(start), printable(limit));
    count = stepsAcross(start, limit, delta);
    if (count == 1) delta = 0;
  }

  T start;
  T delta;
  LongType count = 0;
};

/// Throws unless `type` holds all the values.
template <class T>
void requireFits(const RangeArguments<T>& range, DataType type) {
  if (isInteger(type)) {
    const WideInteger start = truncated(range.start);
    requireFits(start, type);
    requireFits(start + (range.count - 1) * truncated(range.delta), type);
    return;
  }

  const auto start = static_cast<double>(range.start);
  const auto delta = static_cast<double>(range.delta);
  for (const double value : {start, std::fma(static_cast<double>(range.count - 1), delta, start)}) {
    require(std::isfinite(roundedTo(type, value)),
            "the value {} is out of range for {}; ask for a wider dtype", value, type);
  }
}

template <class T>
void fillRange(const RangeArguments<T>& range, const NDArray& y) {
  const DataType type = y.dataType();
  if (y.isEmpty()) return;

  requireFits(range, type);
  if (isInteger(type)) {
    fillIntegerProgression(y, static_cast<std::uint64_t>(truncated(range.start)),
                           static_cast<std::uint64_t>(truncated(range.delta)));
    return;
  }

  // A step may be too long for the dtype although the values on both sides of 0 are not.
  const double start = roundedTo(type, static_cast<double>(range.start));
  const double rounded = roundedTo(type, static_cast<double>(range.delta));
  const double step = std::isinf(rounded) ? static_cast<double>(range.delta) : rounded;
  const double unit = unitFor(0, static_cast<double>(range.count) * step);
  fillProgression(y, start / unit, step / unit, unit);
}

struct LinSpaceArguments {
  explicit LinSpaceArguments(const Context& block) {
    if (block.width() > 0) {
      require(block.width() == 3, "the inputs must be start, stop and num, got {}", block.width());
      start = shapes::readScalar<double>("start", block.input(0));
      stop = shapes::readScalar<double>("stop", block.input(1));
      count = shapes::readScalar<LongType>("num", block.input(2));
      type = block.input(0).dataType();
    } else {
      require(block.numT() == 2, "the float arguments must be start and stop, got {}",
              block.numT());
      start = block.floatArg(0);
      stop = block.floatArg(1);
      count = block.intArg(0);
      type = shapes::fixedWidthType(block.dtypeArg(0, FLOAT32));
    }
    require(count >= 0, "num cannot be negative, got {}", count);
  }

  double start;
  double stop;
  LongType count;
  DataType type;
};

/// For a y that is not empty. Its ends are start and stop themselves.
void fillBetween(const NDArray& y, double start, double stop) {
  const LongType last = y.lengthOf() - 1;
  const double unit = unitFor(start, stop);
  const double step =
      (stop / unit - start / unit) / static_cast<double>(std::max<LongType>(last, 1));
  fillProgression(y, start / unit, start == stop ? 0 : step, unit);
  y.p(last, stop);
  y.p(0, start);
}

void fillIntegersBetween(const Context& block, const LinSpaceArguments& given, const NDArray& y) {
  const auto wholeEnd = [&](int k, double value) {
    const WideInteger end =
        block.width() > 0 ? firstOf<WideInteger>(block.input(k)) : truncated(value);
    requireFits(end, y.dataType());
    return end;
  };
  const WideInteger start = wholeEnd(0, given.start);
  const WideInteger stop = given.count > 1 ? wholeEnd(1, given.stop) : start;

  if (std::trunc(given.start) == given.start && std::trunc(given.stop) == given.stop) {
    fillTruncatedFractions(y, start, stop);
  } else {
    fillBetween(y, given.start, given.stop);
  }
}

}  // namespace

CUSTOM_OP_IMPL(range, -2, 1, false, -2, -2) {
  if (isInteger(naturalRangeType(block))) {
    fillRange(RangeArguments<WideInteger>(block), block.output(0));
  } else {
    fillRange(RangeArguments<double>(block), block.output(0));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(range) {
  const DataType natural = naturalRangeType(block);
  const DataType chosen = block.dtypeArg(0, natural);
  require(isInteger(chosen) || isFloat(chosen), "dtype must be that of numbers, got {}", chosen);

  const LongType count = isInteger(natural) ? RangeArguments<WideInteger>(block).count
                                            : RangeArguments<double>(block).count;
  return block.outputShapes(Shape::vector(count > 0 ? chosen : natural, count));
}

DECLARE_TYPES(range) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS})->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(range) {
  op.summary(
      "start, start + delta and so on, short of limit. The bounds are (limit), (start, limit) or "
      "(start, limit, delta), given as scalar inputs, as integers or as floats.");
  op.inputs("bounds").operand().intArgs("int_bounds").floatArgs("float_bounds");
  op.output("y").shaped("[steps]").typed("given by dtype, or like bounds, or int32 or float32");
  op.boolArg("allow_empty", false).about("steps that lead away from limit give no values");
  op.optionalDtypeArg("dtype").onnx("Range").tensorflow("Range");
}

CUSTOM_OP_IMPL(lin_space, 0, 1, false, 0, 0) {
  const LinSpaceArguments given(block);
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;

  if (isInteger(y.dataType())) {
    fillIntegersBetween(block, given, y);
  } else {
    fillBetween(y, given.start, given.stop);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(lin_space) {
  const LinSpaceArguments arguments(block);
  return block.outputShapes(Shape::vector(arguments.type, arguments.count));
}

DECLARE_TYPES(lin_space) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(2, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(lin_space) {
  op.summary("num evenly spaced values from start to stop, given as inputs or as arguments.");
  op.optionalInput("start_input").operand().optionalInput("stop_input").operand();
  op.optionalInput("num_input").indices();
  op.output("y").shaped("[num]").typed("like start_input, or given by dtype");
  op.optionalFloatArg("start").optionalFloatArg("stop").optionalIntArg("num");
  op.dtypeArg("dtype", FLOAT32).tensorflow("LinSpace");
}

}  // namespace sd::ops
