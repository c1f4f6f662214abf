// Evenly spaced values.
#include <algorithm>
#include <cmath>

#include "family.h"
#include "kernels/moving/convert.h"

namespace sd::ops {
namespace {

/// y[k] = start + k * step, worked out in double and converted once.
void fillProgression(const NDArray& y, double start, double step) {
  constexpr int kBatch = 512;
  const LongType stride = y.strideAt(0) * elementSize(y.dataType());
  const kernels::Plane target = {y.checkedBytes(), y.dataType(), 0, stride};

  parallel_for(y.lengthOf(), kGrain, [&](LongType begin, LongType end) {
    double values[kBatch];
    const kernels::Plane batch = {reinterpret_cast<std::byte*>(values), DOUBLE, 0, sizeof(double)};
    for (LongType first = begin; first < end; first += kBatch) {
      const int count = static_cast<int>(std::min<LongType>(kBatch, end - first));
      const auto offset = static_cast<double>(first);
      for (int i = 0; i < count; ++i) values[i] = start + (offset + i) * step;
      kernels::convert(batch, target.from(0, first), {1, count});
    }
  });
}

/// The same for integers, which wrap around and so need only their width.
void fillIntegerProgression(const NDArray& y, LongType start, LongType step) {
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

LongType stepsAcross(LongType start, LongType limit, LongType delta) {
  const auto distance = [](std::uint64_t from, std::uint64_t to, bool rises) {
    return rises ? to - from : from - to;
  };
  const std::uint64_t steps =
      (distance(start, limit, delta > 0) - 1) / distance(0, delta, delta > 0) + 1;
  return static_cast<LongType>(std::min<std::uint64_t>(steps, INT64_MAX));
}

LongType stepsAcross(double start, double limit, double delta) {
  const double steps = std::ceil((limit - start) / delta);
  require(std::isfinite(steps), "the range from {} to {} in steps of {} is not finite", start,
          limit, delta);

  // The quotient may have been rounded up past a whole number, as for (0, 2.1, 0.3).
  const double last = start + (steps - 1) * delta;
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
      if (block.width() > 0) return shapes::readScalar<T>(block.input(k), "each input");
      return block.numI() > 0 ? convertElement<T>(block.intArg(k))
                              : convertElement<T>(block.floatArg(k));
    };
    const int given = block.width() > 0  ? block.width()
                      : block.numI() > 0 ? block.numI()
                                         : block.numT();
    require(given > 0, "a limit is needed, as an input or as an argument");

    start = given > 1 ? value(0) : 0;
    delta = given > 2 ? value(2) : 1;
    const T limit = value(given > 1 ? 1 : 0);
    if (start == limit) return;

    require(limit > start ? delta > 0 : delta < 0, "steps of {} do not lead from {} to {}", delta,
            start, limit);
    count = stepsAcross(start, limit, delta);
  }

  T start;
  T delta;
  LongType count = 0;
};

template <class T>
void fillRange(const RangeArguments<T>& range, const NDArray& y) {
  const DataType type = y.dataType();
  if (isInteger(type)) {
    fillIntegerProgression(y, convertElement<LongType>(range.start),
                           convertElement<LongType>(range.delta));
  } else {
    fillProgression(y, roundedTo(type, static_cast<double>(range.start)),
                    roundedTo(type, static_cast<double>(range.delta)));
  }
}

struct LinSpaceArguments {
  explicit LinSpaceArguments(const Context& block) {
    if (block.width() > 0) {
      require(block.width() == 3, "the inputs must be start, stop and num, got {}", block.width());
      start = shapes::readScalar<double>(block.input(0), "start");
      stop = shapes::readScalar<double>(block.input(1), "stop");
      count = shapes::readScalar<LongType>(block.input(2), "num");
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

}  // namespace

CUSTOM_OP_IMPL(range, -2, 1, false, -2, -2) {
  if (isInteger(naturalRangeType(block))) {
    fillRange(RangeArguments<LongType>(block), block.output(0));
  } else {
    fillRange(RangeArguments<double>(block), block.output(0));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(range) {
  const DataType natural = naturalRangeType(block);
  const DataType chosen = block.dtypeArg(0, natural);
  require(isInteger(chosen) || isFloat(chosen), "dtype must be that of numbers, got {}", chosen);

  const LongType count = isInteger(natural) ? RangeArguments<LongType>(block).count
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
  op.inputs("bounds").output("y").intArgs("int_bounds").floatArgs("float_bounds");
  op.optionalDtypeArg("dtype").onnx("Range").tensorflow("Range");
}

CUSTOM_OP_IMPL(lin_space, 0, 1, false, 0, 0) {
  const auto [start, stop, count, type] = LinSpaceArguments(block);
  const double step = count > 1 ? (stop - start) / static_cast<double>(count - 1) : 0;
  fillProgression(block.output(0), start, step);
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
  op.optionalInput("start_input").optionalInput("stop_input").optionalInput("num_input");
  op.output("y").optionalFloatArg("start").optionalFloatArg("stop").optionalIntArg("num");
  op.dtypeArg("dtype", FLOAT32).tensorflow("LinSpace");
}

}  // namespace sd::ops
