// The rules that spell calls in standard operators. An op's ONNX name in its description is only a
// hint: `maximum` is not Max, which passes NaN on, and `reshape` does not read 0 as "keep".
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <numeric>

#include "engine/saving/spelling.h"

namespace sd::engine {
namespace {

using Rule = std::function<SavedValue(Spelling&)>;

constexpr auto declineUnless = Spelling::require;

/// Before this opset, no axis could count from the end.
constexpr int kNegativeAxesSince = 11;

KnownShape shapeOfRank(int rank) {
  return {Ints(rank, -1), true};
}

/// Counted from the front if the rank is known.
LongType axisFor(const Spelling& call, LongType axis, const KnownShape& shape) {
  if (!shape.isWhole) {
    declineUnless(axis >= 0 || call.opset() >= kNegativeAxesSince);
    return axis;
  }
  declineUnless(axis >= -shape.size() && axis < shape.size());
  return axis < 0 ? axis + shape.size() : axis;
}

Ints axesFor(const Spelling& call, Ints axes, const KnownShape& shape) {
  for (LongType& axis : axes) axis = axisFor(call, axis, shape);
  std::ranges::sort(axes);
  declineUnless(std::ranges::adjacent_find(axes) == axes.end());
  return axes;
}

KnownShape without(KnownShape shape, const Ints& sortedAxes, bool keepsOnes) {
  if (!shape.isWhole) return {};

  for (auto axis = sortedAxes.rbegin(); axis != sortedAxes.rend(); ++axis) {
    shape.dims[*axis] = 1;
    if (!keepsOnes) shape.dims.erase(shape.dims.begin() + *axis);
  }
  return shape;
}

// Elementwise.

SavedValue mapWith(Spelling& call, const char* type, int since, Attributes attributes = {}) {
  call.takes(1, 1);
  declineUnless(call.opset() >= since);
  return call.add(type, {call.real(0)}, call.real(0).shape, std::move(attributes));
}

Rule unary(const char* type, int since = 0) {
  return [=](Spelling& call) { return mapWith(call, type, since); };
}

Rule withAlpha(const char* type, double fallback) {
  return [=](Spelling& call) {
    const float alpha = call.attributeFrom(call.floatArg(0, fallback));
    return mapWith(call, type, 0, Attributes().real("alpha", alpha));
  };
}

/// A binary op converts its second operand to the dtype of its first.
SavedValue secondOperand(Spelling& call) {
  call.takes(2, 2);
  const DataType type = call.any(0).dtype.value();
  return call.any(1).dtype == type ? call.any(1)
                                   : call.cast(call.any(1), call.real(0).dtype.value());
}

enum class Takes { Floats, WideIntegersToo };

Rule binary(const char* type, Takes takes, int since = 0) {
  return [=](Spelling& call) {
    declineUnless(call.opset() >= since);
    const SavedValue y = secondOperand(call);
    const bool isWideInteger = y.dtype == INT32 || y.dtype == INT64;
    const bool takesAny = isWideInteger && takes == Takes::WideIntegersToo;
    return call.addBroadcasting(type, takesAny ? call.any(0) : call.real(0), y);
  };
}

Rule reversed(const char* type) {
  return [=](Spelling& call) {
    const SavedValue y = secondOperand(call);
    return call.addBroadcasting(type, y, call.real(0));
  };
}

Rule comparison(const char* type, int since) {
  return [=](Spelling& call) {
    call.takes(2, 2);
    const SavedValue& x = call.any(0);
    const DataType dtype = x.dtype.value();
    declineUnless(call.opset() >= since && (isFloat(dtype) || dtype == INT32 || dtype == INT64));

    SavedValue result = call.addBroadcasting(type, x, call.ofType(1, dtype));
    result.dtype = BOOL;
    return result;
  };
}

SavedValue squared(Spelling& call, const SavedValue& x) {
  return call.add("Mul", {x, x}, x.shape);
}

SavedValue clipped(Spelling& call, double low, double high) {
  call.takes(1, 1);
  declineUnless(low <= high);
  const SavedValue& x = call.real(0);
  if (call.opset() < 11) {
    const Attributes bounds =
        Attributes().real("min", call.attributeFrom(low)).real("max", call.attributeFrom(high));
    return call.add("Clip", {x}, x.shape, bounds);
  }

  const auto bound = [&](double value) {
    return call.constant(NDArray::scalar(value, x.dtype.value()));
  };
  return call.add("Clip", {x, bound(low), bound(high)}, x.shape);
}

SavedValue gelu(Spelling& call) {
  const LongType approximation = call.intArg(0, 0);
  if (call.opset() >= 20 && (approximation == 0 || approximation == 1)) {
    return mapWith(call, "Gelu", 20,
                   Attributes().text("approximate", approximation == 0 ? "none" : "tanh"));
  }

  // As exporters spell it, which loading makes one op again.
  call.takes(1, 1);
  declineUnless(approximation == 0 && call.opset() >= 9);
  const SavedValue& x = call.real(0);
  const auto with = [&](const char* type, const SavedValue& a, double number) {
    return call.add(type, {a, call.constant(NDArray::scalar(number, x.dtype.value()))}, x.shape);
  };
  const SavedValue erf = call.add("Erf", {with("Div", x, std::numbers::sqrt2)}, x.shape);
  return with("Mul", call.add("Mul", {x, with("Add", erf, 1)}, x.shape), 0.5);
}

SavedValue swish(Spelling& call) {
  declineUnless(call.floatArg(0, 1) == 1);
  const SavedValue sigmoid = mapWith(call, "Sigmoid", 0);
  return call.add("Mul", {call.real(0), sigmoid}, sigmoid.shape);
}

SavedValue cast(Spelling& call) {
  call.takes(1, 1);
  const std::vector<DataType>& stated = call.arguments().dtypes;
  const LongType code = stated.empty() ? call.intArg(0, 0) : LongType{stated[0]};
  for (const DataType type : {ALL_NUMBERS_AND_BOOL}) {
    if (type == code && type != BFLOAT16) return call.cast(call.any(0), type);
  }
  throw Spelling::Declined();
}

SavedValue castLike(Spelling& call) {
  call.takes(2, 2);
  const SavedValue& like = call.input(1, FLOAT32);
  if (call.opset() < 15) return call.cast(call.any(0), like.dtype.value());

  SavedValue result = call.add("CastLike", {call.any(0), like}, call.any(0).shape);
  result.dtype = like.dtype;
  return result;
}

SavedValue ifElse(Spelling& call) {
  call.takes(3, 3);
  declineUnless(call.opset() >= 9);
  const SavedValue& condition = call.ofType(0, BOOL);
  const SavedValue& a = call.any(1);
  const SavedValue& b = call.ofType(2, a.dtype.value());

  SavedValue result =
      call.add("Where", {condition, a, b}, broadcast(condition.shape, broadcast(a.shape, b.shape)));
  result.dtype = a.dtype;
  return result;
}

// Layers.

/// Input `index`, in the float dtype of the first.
const SavedValue& likeFirst(Spelling& call, int index) {
  return call.ofType(index, call.real(0).dtype.value());
}

SavedValue product(Spelling& call, const SavedValue& a, const SavedValue& b) {
  KnownShape shape;
  if (b.shape.size() >= 2) shape.dims = {b.shape.dims.back()};
  if (b.shape.hasRank(1) && a.shape.size() >= 1) {
    shape = a.shape;
    shape.dims.pop_back();
  } else if (a.shape.hasRank(1) && b.shape.size() >= 2) {
    shape = b.shape;
    shape.dims.erase(shape.dims.end() - 2);
  } else if (a.shape.size() >= 2 && b.shape.size() >= 2) {
    shape = broadcast({{a.shape.dims.begin(), a.shape.dims.end() - 2}, a.shape.isWhole},
                      {{b.shape.dims.begin(), b.shape.dims.end() - 2}, b.shape.isWhole});
    shape.dims.insert(shape.dims.end(), {a.shape.dims.rbegin()[1], b.shape.dims.back()});
  }
  return call.add("MatMul", {a, b}, shape);
}

SavedValue withLastAxesSwapped(Spelling& call, const SavedValue& x) {
  declineUnless(x.shape.isWhole && x.shape.size() >= 2);
  Ints axes(x.shape.size());
  std::iota(axes.begin(), axes.end(), 0);
  std::swap(axes.rbegin()[0], axes.rbegin()[1]);
  return call.transposed(x, axes);
}

SavedValue matmul(Spelling& call) {
  call.takes(2, 2);
  declineUnless(call.floatArg(0, 1) == 1 && call.floatArg(1, 0) == 0 && call.intArg(2, 0) == 0);
  const auto factor = [&](int k) {
    const SavedValue& x = likeFirst(call, k);
    return call.intArg(k, 0) != 0 ? withLastAxesSwapped(call, x) : x;
  };
  const SavedValue a = factor(0);
  return product(call, a, factor(1));
}

SavedValue gemm(Spelling& call, bool isTransposed) {
  call.takes(3, 3);
  const KnownShape& x = call.real(0).shape;
  const KnownShape& w = likeFirst(call, 1).shape;
  const KnownShape& b = likeFirst(call, 2).shape;
  declineUnless(!b.isWhole || b.hasRank(1));

  const Ints dims = {x.hasRank(2) ? x.dims[0] : -1,
                     w.hasRank(2) ? w.dims[isTransposed ? 0 : 1] : -1};
  return call.add("Gemm", {call.real(0), call.real(1), call.real(2)}, {dims, true},
                  Attributes().integer("transB", isTransposed ? 1 : 0));
}

SavedValue reluLayer(Spelling& call) {
  declineUnless(call.floatArg(0, 0) == 0);
  const SavedValue y = gemm(call, false);
  return call.add("Relu", {y}, y.shape);
}

SavedValue linearLayer(Spelling& call) {
  call.takes(2, 3);
  SavedValue w = likeFirst(call, 1);
  if (call.arguments().bools.empty() || call.boolArg(0)) w = call.transposed(w, {1, 0});

  SavedValue y = product(call, call.real(0), w);
  return call.inputCount() == 2 ? y : call.add("Add", {y, likeFirst(call, 2)}, y.shape);
}

SavedValue biasAdd(Spelling& call) {
  call.takes(2, 2);
  const SavedValue& x = call.real(0);
  const SavedValue& bias = likeFirst(call, 1);
  declineUnless(!call.boolArg(0) && (!bias.shape.isWhole || bias.shape.hasRank(1)));
  return call.add("Add", {x, bias}, x.shape);
}

/// Before opset 13, the axis and all later ones count as one.
Rule softmax(const char* type) {
  return [=](Spelling& call) {
    const KnownShape& shape = call.real(0).shape;
    const LongType axis = axisFor(call, call.intArg(0, -1), shape);
    const bool isLast = axis == (shape.isWhole ? shape.size() - 1 : -1);
    declineUnless(isLast || call.boolArg(0) == (call.opset() < 13));
    return mapWith(call, type, 0, Attributes().integer("axis", axis));
  };
}

SavedValue layerNormalization(Spelling& call) {
  call.takes(2, 3);
  declineUnless(call.opset() >= 17 && !call.boolArg(0) && call.real(0).dtype != DOUBLE);

  std::vector<SavedValue> inputs(call.inputCount());
  for (int k = 0; k < call.inputCount(); ++k) inputs[k] = likeFirst(call, k);
  return call.add("LayerNormalization", inputs, inputs[0].shape,
                  Attributes()
                      .integer("axis", call.intArg(0, -1))
                      .real("epsilon", call.attributeFrom(call.floatArg(0, 1e-5))));
}

// Windows. Their integer arguments start with the kernel, strides, pads and dilations, each for
// the height and the width, and then the padding mode.

constexpr int kPaddingMode = 8;

/// `kernel` has -1 for what is unknown.
Attributes windowOf(const Spelling& call, const Ints& kernel, bool isPool) {
  const auto pairAt = [&](int first) {
    return std::vector<std::int64_t>{call.intArg(first, 0), call.intArg(first + 1, 0)};
  };
  declineUnless(std::ssize(call.arguments().ints) > kPaddingMode);
  const LongType mode = call.intArg(kPaddingMode, 0);
  const bool isDilated = std::ranges::count(pairAt(6), 1) < 2;
  declineUnless(isDilated ? mode == 0 && !isPool : mode == 0 || mode == 1);

  // With a stride beyond the kernel, SAME crops the image here. ONNX's pools need some image in
  // each window.
  for (int axis = 0; axis < 2; ++axis) {
    declineUnless(mode == 0 || pairAt(2)[axis] <= std::max<LongType>(kernel[axis], 1));
    declineUnless(!isPool || pairAt(4)[axis] < kernel[axis]);
  }

  Attributes window;
  if (std::ranges::min(pairAt(0)) > 0) window.integers("kernel_shape", pairAt(0));
  window.integers("strides", pairAt(2));
  if (isDilated) window.integers("dilations", pairAt(6));

  const std::vector<std::int64_t> pads = pairAt(4);
  return mode == 1 ? window.text("auto_pad", "SAME_UPPER")
                   : window.integers("pads", {pads[0], pads[1], pads[0], pads[1]});
}

SavedValue slide(Spelling& call, const char* type, std::vector<SavedValue> inputs,
                 bool hasChannelsLast, Attributes window) {
  if (hasChannelsLast) inputs[0] = call.transposed(inputs[0], {0, 3, 1, 2});
  SavedValue y = call.add(type, inputs, shapeOfRank(4), std::move(window));
  return hasChannelsLast ? call.transposed(y, {0, 2, 3, 1}) : y;
}

SavedValue conv2d(Spelling& call) {
  call.takes(2, 3);
  std::vector<SavedValue> inputs = {call.real(0), likeFirst(call, 1)};
  const LongType format = call.intArg(10, 0);
  declineUnless(format >= 0 && format <= 2);
  if (format != 1) {
    inputs[1] = call.transposed(inputs[1], format == 0 ? Ints{3, 2, 0, 1} : Ints{0, 3, 1, 2});
  }

  if (call.inputCount() == 3) {
    const SavedValue& bias = likeFirst(call, 2);
    inputs.push_back(bias.shape.hasRank(1)
                         ? bias
                         : call.add("Reshape", {bias, call.constant(vectorOf({-1}))}, {}));
  }

  const KnownShape& filters = inputs[1].shape;
  const Ints kernel = filters.hasRank(4) ? Ints{filters.dims[2], filters.dims[3]}
                                         : Ints{call.intArg(0, -1), call.intArg(1, -1)};
  return slide(call, "Conv", inputs, call.intArg(9, 0) != 0, windowOf(call, kernel, false));
}

Attributes poolWindowOf(const Spelling& call) {
  call.takes(1, 1);
  return windowOf(call, {call.intArg(0, 0), call.intArg(1, 0)}, true);
}

SavedValue maxpool2d(Spelling& call) {
  return slide(call, "MaxPool", {call.real(0)}, call.intArg(10, 0) != 0, poolWindowOf(call));
}

SavedValue avgpool2d(Spelling& call) {
  const LongType divisor = call.intArg(9, -1);
  declineUnless(divisor == 0 || divisor == 1);
  return slide(call, "AveragePool", {call.real(0)}, call.intArg(10, 0) != 0,
               poolWindowOf(call).integer("count_include_pad", divisor));
}

// Reductions.

/// From opset `since` on, the axes are an input.
Rule reduction(const char* type, int since) {
  return [=](Spelling& call) {
    call.takes(1, 2);
    const SavedValue& x = call.real(0);
    const Ints axes = axesFor(call, call.listOr(1), x.shape);
    const bool keepsDims = call.boolArg(0);
    declineUnless(!keepsDims || !axes.empty());

    const KnownShape shape = axes.empty() ? shapeOfRank(0) : without(x.shape, axes, keepsDims);
    return call.addWithAxes(type, x, axes, since, shape,
                            Attributes().integer("keepdims", keepsDims ? 1 : 0));
  };
}

Rule position(const char* type) {
  return [=](Spelling& call) {
    call.takes(1, 2);
    const SavedValue& x = call.real(0);
    const Ints axes = axesFor(call, call.listOr(1), x.shape);
    const std::vector<DataType>& stated = call.arguments().dtypes;
    declineUnless(axes.size() == 1 && (stated.empty() || stated[0] == INT64));

    SavedValue result = call.add(
        type, {x}, without(x.shape, axes, call.boolArg(0)),
        Attributes().integer("axis", axes[0]).integer("keepdims", call.boolArg(0) ? 1 : 0));
    result.dtype = INT64;
    return result;
  };
}

// Shapes.

SavedValue reshape(Spelling& call) {
  call.takes(1, 2);
  Ints dims = call.listOr(1);
  if (!dims.empty() && dims[0] == -'c') dims.erase(dims.begin());
  declineUnless(!dims.empty() && std::ranges::count(dims, 0) == 0 && std::ranges::min(dims) >= -1);
  return call.add("Reshape", {call.any(0), call.constant(vectorOf(dims))}, {dims, true});
}

SavedValue permute(Spelling& call) {
  call.takes(1, 2);
  const SavedValue& x = call.any(0);
  Ints axes = call.listOr(1);
  if (axes.empty()) {
    const Ints dims(x.shape.dims.rbegin(), x.shape.dims.rend());
    return call.add("Transpose", {x}, x.shape.isWhole ? KnownShape{dims, true} : KnownShape());
  }

  const KnownShape shape = shapeOfRank(static_cast<int>(axes.size()));
  for (LongType& axis : axes) axis = axisFor(call, axis, shape);
  return call.transposed(x, axes);
}

SavedValue withNewAxis(Spelling& call, const SavedValue& x, LongType given) {
  KnownShape shape = x.shape.isWhole ? shapeOfRank(x.shape.size() + 1) : KnownShape();
  const LongType axis = axisFor(call, given, shape);
  if (shape.isWhole) {
    shape = x.shape;
    shape.dims.insert(shape.dims.begin() + axis, 1);
  }
  return call.addWithAxes("Unsqueeze", x, {axis}, 13, shape);
}

SavedValue expandDims(Spelling& call) {
  call.takes(1, 2);
  declineUnless(call.listOr(1).size() == 1);
  return withNewAxis(call, call.any(0), call.listOr(1)[0]);
}

/// `squeeze` leaves a listed axis alone unless it has size 1.
SavedValue squeeze(Spelling& call) {
  call.takes(1, 2);
  const SavedValue& x = call.any(0);
  const Ints axes = axesFor(call, call.listOr(1), x.shape);
  for (const LongType axis : axes) declineUnless(x.shape.isWhole && x.shape.dims[axis] == 1);
  return call.addWithAxes("Squeeze", x, axes, 13,
                          axes.empty() ? KnownShape() : without(x.shape, axes, false));
}

SavedValue flatten2d(Spelling& call) {
  call.takes(1, 1);
  declineUnless(!call.arguments().ints.empty());
  const LongType axis = axisFor(call, call.intArg(0, 0), {});
  return call.add("Flatten", {call.any(0)}, shapeOfRank(2), Attributes().integer("axis", axis));
}

SavedValue joined(Spelling& call, const std::vector<SavedValue>& pieces, LongType given) {
  KnownShape shape = pieces[0].shape.isWhole ? pieces[0].shape : KnownShape();
  const LongType axis = axisFor(call, given, shape);
  if (shape.isWhole) shape.dims[axis] = 0;

  for (const SavedValue& piece : pieces) {
    // `concat` takes a scalar for a vector.
    declineUnless(piece.dtype == pieces[0].dtype && !piece.shape.hasRank(0));
    if (!shape.isWhole || shape.dims[axis] < 0) continue;

    const LongType extent = piece.shape.hasRank(shape.size()) ? piece.shape.dims[axis] : -1;
    shape.dims[axis] = extent < 0 ? -1 : shape.dims[axis] + extent;
  }
  return call.add("Concat", pieces, shape, Attributes().integer("axis", axis));
}

SavedValue concat(Spelling& call) {
  declineUnless(call.inputCount() > 0 && !call.boolArg(0) && !call.arguments().ints.empty());
  std::vector<SavedValue> pieces(call.inputCount());
  for (int k = 0; k < call.inputCount(); ++k) pieces[k] = call.any(k);
  return joined(call, pieces, call.intArg(0, 0));
}

SavedValue stack(Spelling& call) {
  declineUnless(call.inputCount() > 0);
  std::vector<SavedValue> pieces(call.inputCount());
  for (int k = 0; k < call.inputCount(); ++k) {
    pieces[k] = withNewAxis(call, call.any(k), call.intArg(0, 0));
  }
  return joined(call, pieces, call.intArg(0, 0));
}

SavedValue gather(Spelling& call) {
  call.takes(1, 2);
  const Ints& ints = call.arguments().ints;
  declineUnless(call.inputCount() == 2 ? ints.size() <= 1 : ints.size() > 1);

  // A single listed index drops the axis.
  const auto listed = [&] {
    return ints.size() == 2 ? NDArray::scalar(ints[1]) : vectorOf({ints.begin() + 1, ints.end()});
  };
  const SavedValue& x = call.any(0);
  const SavedValue indices = call.inputCount() == 2 ? call.indices(1) : call.constant(listed());
  const LongType axis = axisFor(call, call.intArg(0, 0), x.shape);

  KnownShape shape;
  if (x.shape.isWhole) {
    const Ints& dims = x.shape.dims;
    shape = indices.shape;
    shape.dims.insert(shape.dims.end(), dims.begin() + axis + 1, dims.end());
    if (shape.isWhole) shape.dims.insert(shape.dims.begin(), dims.begin(), dims.begin() + axis);
  }
  return call.add("Gather", {x, indices}, shape, Attributes().integer("axis", axis));
}

const std::map<std::string_view, Rule>& rulesByOp() {
  static const std::map<std::string_view, Rule> rules = {
      {"abs", unary("Abs")},
      {"negative", unary("Neg")},
      {"reciprocal", unary("Reciprocal")},
      {"sqrt", unary("Sqrt")},
      {"Floor", unary("Floor")},
      {"ceil", unary("Ceil")},
      {"round", unary("Round", 11)},
      {"sign", unary("Sign", 9)},
      {"exp", unary("Exp")},
      {"log", unary("Log")},
      {"erf", unary("Erf", 9)},
      {"sin", unary("Sin")},
      {"cos", unary("Cos")},
      {"tan", unary("Tan")},
      {"asin", unary("Asin")},
      {"acos", unary("Acos")},
      {"atan", unary("Atan")},
      {"sinh", unary("Sinh", 9)},
      {"cosh", unary("Cosh", 9)},
      {"tanh", unary("Tanh")},
      {"asinh", unary("Asinh", 9)},
      {"acosh", unary("Acosh", 9)},
      {"atanh", unary("Atanh", 9)},
      {"sigmoid", unary("Sigmoid")},
      {"softplus", unary("Softplus")},
      {"softsign", unary("Softsign")},
      {"hardswish", unary("HardSwish", 14)},
      {"mish", unary("Mish", 18)},
      {"lrelu", withAlpha("LeakyRelu", 0.01)},
      {"elu", withAlpha("Elu", 1)},
      {"gelu", gelu},
      {"swish", swish},
      {"relu",
       [](Spelling& call) {
         declineUnless(call.floatArg(0, 1) == 0);
         return mapWith(call, "Relu", 0);
       }},
      {"relu6", [](Spelling& call) { return clipped(call, call.floatArg(0, NAN), 6); }},
      {"clipbyvalue",
       [](Spelling& call) { return clipped(call, call.floatArg(0, NAN), call.floatArg(1, NAN)); }},
      {"square",
       [](Spelling& call) {
         call.takes(1, 1);
         return squared(call, call.real(0));
       }},
      {"rsqrt",
       [](Spelling& call) {
         const SavedValue root = mapWith(call, "Sqrt", 0);
         return call.add("Reciprocal", {root}, root.shape);
       }},
      {"identity",
       [](Spelling& call) {
         call.takes(1, 1);
         return call.add("Identity", {call.any(0)}, call.any(0).shape);
       }},
      {"cast", cast},
      {"cast_like", castLike},
      {"add", binary("Add", Takes::WideIntegersToo)},
      {"subtract", binary("Sub", Takes::WideIntegersToo)},
      {"multiply", binary("Mul", Takes::WideIntegersToo)},
      {"divide", binary("Div", Takes::Floats)},
      {"realdiv", binary("Div", Takes::Floats)},
      {"Pow", binary("Pow", Takes::Floats)},
      {"max_or_nan", binary("Max", Takes::Floats, 8)},
      {"min_or_nan", binary("Min", Takes::Floats, 8)},
      {"reversesubtract", reversed("Sub")},
      {"reversedivide", reversed("Div")},
      {"squaredsubtract",
       [](Spelling& call) { return squared(call, binary("Sub", Takes::Floats)(call)); }},
      {"equals", comparison("Equal", 11)},
      {"less", comparison("Less", 9)},
      {"greater", comparison("Greater", 9)},
      {"less_equal", comparison("LessOrEqual", 12)},
      {"greater_equal", comparison("GreaterOrEqual", 12)},
      {"if_else", ifElse},
      {"matmul", matmul},
      {"xw_plus_b", [](Spelling& call) { return gemm(call, call.intArg(0, 0) == 1); }},
      {"relu_layer", reluLayer},
      {"linear_layer", linearLayer},
      {"biasadd", biasAdd},
      {"softmax", softmax("Softmax")},
      {"log_softmax", softmax("LogSoftmax")},
      {"layer_normalization", layerNormalization},
      {"conv2d", conv2d},
      {"maxpool2d", maxpool2d},
      {"avgpool2d", avgpool2d},
      {"reduce_sum", reduction("ReduceSum", 13)},
      {"reduce_mean", reduction("ReduceMean", 18)},
      {"reduce_prod", reduction("ReduceProd", 18)},
      {"reduce_max", reduction("ReduceMax", 18)},
      {"reduce_min", reduction("ReduceMin", 18)},
      {"reduce_norm1", reduction("ReduceL1", 18)},
      {"reduce_norm2", reduction("ReduceL2", 18)},
      {"reduce_sqnorm", reduction("ReduceSumSquare", 18)},
      {"argmax", position("ArgMax")},
      {"argmin", position("ArgMin")},
      {"reshape", reshape},
      {"permute", permute},
      {"transpose", permute},
      {"expand_dims", expandDims},
      {"squeeze", squeeze},
      {"flatten_2d", flatten2d},
      {"concat", concat},
      {"stack", stack},
      {"gather", gather},
      {"take", gather},
  };
  return rules;
}

}  // namespace

std::optional<SavedValue> spellInStandardOperators(std::string_view op, Spelling& call) try {
  const auto rule = rulesByOp().find(op);
  return rule != rulesByOp().end() ? std::optional(rule->second(call)) : std::nullopt;
} catch (const Spelling::Declined&) {
  return std::nullopt;
}

}  // namespace sd::engine
