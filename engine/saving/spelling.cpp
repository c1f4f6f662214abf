#include "engine/saving/spelling.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/onnx/own_domain.h"
#include "engine/saving/elements.h"

namespace sd::engine {
namespace {

/// Whether `a` may be [1, 1] while `b` is a longer vector. libnd4j then gives a vector, and NumPy
/// a matrix of one row.
bool mayAddAnAxis(const KnownShape& a, const KnownShape& b) {
  const auto mayHaveRank = [](const KnownShape& shape, int rank) {
    return shape.isWhole ? shape.size() == rank : shape.size() <= rank;
  };
  const auto mayBeOne = [](LongType extent) { return extent == 1 || extent < 0; };
  const auto mayBeLonger = [](LongType extent) { return extent > 1 || extent < 0; };
  return mayHaveRank(a, 2) && std::ranges::all_of(a.dims, mayBeOne) && mayHaveRank(b, 1) &&
         std::ranges::all_of(b.dims, mayBeLonger);
}

}  // namespace

KnownShape broadcast(KnownShape a, KnownShape b) {
  const int size = std::max(a.size(), b.size());
  for (KnownShape* each : {&a, &b}) {
    each->dims.insert(each->dims.begin(), size - each->size(), each->isWhole ? 1 : -1);
  }

  for (int k = 0; k < size; ++k) {
    if (a.dims[k] == 1 || (a.dims[k] < 0 && b.dims[k] != 1)) a.dims[k] = b.dims[k];
  }
  return {a.dims, a.isWhole && b.isWhole};
}

Spelling::Spelling(std::string name, std::vector<SavedValue*> inputs, const Arguments& arguments,
                   int opset, std::unordered_set<std::string>& taken)
    : name_(std::move(name)),
      inputs_(std::move(inputs)),
      arguments_(arguments),
      opset_(opset),
      taken_(taken) {}

double Spelling::floatArg(int index, double fallback) const {
  return index < std::ssize(arguments_.floats) ? arguments_.floats[index] : fallback;
}

LongType Spelling::intArg(int index, LongType fallback) const {
  return index < std::ssize(arguments_.ints) ? arguments_.ints[index] : fallback;
}

bool Spelling::boolArg(int index) const {
  return index < std::ssize(arguments_.bools) && arguments_.bools[index];
}

void Spelling::require(bool condition) {
  if (!condition) throw Declined();
}

const SavedValue& Spelling::input(int index, DataType assumed) {
  require(index < inputCount());
  SavedValue& value = *inputs_[index];
  if (value.isOpenInput && !value.dtype) value.dtype = assumed;

  // Few operators take bfloat16 or strings in every opset.
  require(value.dtype && value.dtype != BFLOAT16 && !isString(*value.dtype));
  return value;
}

const SavedValue& Spelling::any(int index) {
  // A lone number may have a dtype of its own, and any other float is a sign of the call's.
  const auto sibling = std::ranges::find_if(inputs_, [](const SavedValue* each) {
    return isFloat(each->dtype.value_or(BOOL)) && !each->shape.hasRank(0);
  });
  return input(index, sibling != inputs_.end() ? (*sibling)->dtype.value() : FLOAT32);
}

const SavedValue& Spelling::real(int index) {
  require(isFloat(any(index).dtype.value()));
  return any(index);
}

const SavedValue& Spelling::indices(int index) {
  const SavedValue& value = input(index, INT64);
  require(value.dtype == INT64 || value.dtype == INT32);
  return value;
}

const SavedValue& Spelling::ofType(int index, DataType type) {
  const SavedValue& value = input(index, type);
  require(value.dtype == type);
  return value;
}

Ints Spelling::listOr(int input) const {
  if (input >= inputCount()) return arguments_.ints;

  const std::shared_ptr<const Constant>& constant = inputs_[input]->constant;
  require(arguments_.ints.empty() && constant && isInteger(constant->shape().dataType()) &&
          constant->shape().length() > 0 && constant->shape().length() <= kMaxRank);

  const std::shared_ptr<const Value> value = constant->value();
  Ints list(constant->shape().length());
  for (int k = 0; k < std::ssize(list); ++k) list[k] = value->tensor().e<LongType>(k);
  return list;
}

float Spelling::attributeFrom(double number) {
  require(fitsAttribute(number) ||
          (real(0).dtype != DOUBLE && std::abs(number) <= std::numeric_limits<float>::max()));
  return static_cast<float>(number);
}

SavedValue Spelling::add(std::string type, const std::vector<SavedValue>& inputs, KnownShape shape,
                         Attributes attributes) {
  std::string output = name_ + '/' + type;
  while (!taken_.insert(output).second) output += '_';

  proto::NewNode node = {std::move(type), {}, {output}, std::move(attributes)};
  for (const SavedValue& input : inputs) node.inputs.push_back(input.name);
  nodes_.push_back(std::move(node));
  return {output, inputs.empty() ? std::nullopt : inputs[0].dtype, std::move(shape)};
}

SavedValue Spelling::addBroadcasting(std::string type, const SavedValue& a, const SavedValue& b) {
  if (!mayAddAnAxis(a.shape, b.shape) && !mayAddAnAxis(b.shape, a.shape)) {
    return add(std::move(type), {a, b}, broadcast(a.shape, b.shape));
  }

  // Were it enough that nothing is known, no sum of two plain inputs would be an Add.
  const auto isColumn = [](const KnownShape& x) { return x.hasRank(2) && x.dims[1] == 1; };
  require(!(isColumn(a.shape) && b.shape.hasRank(1)) && !(isColumn(b.shape) && a.shape.hasRank(1)));

  KnownShape shape = broadcast(a.shape, b.shape);
  if (!shape.isWhole && shape.size() == 2) shape.dims.erase(shape.dims.begin());
  SavedValue result = add(std::move(type), {a, b}, shape);
  nodes_.back().doc = kBroadcastsAsLibnd4j;
  return result;
}

SavedValue Spelling::addWithAxes(std::string type, const SavedValue& x, const Ints& axes, int since,
                                 KnownShape shape, Attributes attributes) {
  std::vector<SavedValue> inputs = {x};
  if (!axes.empty() && opset_ >= since) inputs.push_back(constant(vectorOf(axes)));
  if (!axes.empty() && opset_ < since) attributes.integers("axes", {axes.begin(), axes.end()});
  return add(std::move(type), inputs, std::move(shape), std::move(attributes));
}

// A node and no initializer, since those load as weights.
SavedValue Spelling::constant(NDArray&& array) {
  const KnownShape shape = {array.getShapeAsVector(), true};
  const DataType type = array.dataType();
  SavedValue value =
      add("Constant", {}, shape, Attributes().tensor("value", tensorOf(std::move(array))));
  value.dtype = type;
  return value;
}

SavedValue Spelling::cast(const SavedValue& x, DataType type) {
  SavedValue result = add("Cast", {x}, x.shape, Attributes().integer("to", onnxTypeOf(type)));
  result.dtype = type;
  return result;
}

SavedValue Spelling::transposed(const SavedValue& x, const Ints& axes) {
  const int rank = static_cast<int>(axes.size());
  KnownShape shape = {Ints(rank, -1), true};
  for (int k = 0; k < rank && x.shape.hasRank(rank); ++k) shape.dims[k] = x.shape.dims[axes[k]];
  return add("Transpose", {x}, shape, Attributes().integers("perm", {axes.begin(), axes.end()}));
}

std::vector<proto::NewNode> Spelling::finish() {
  nodes_.back().outputs = {name_};
  return std::move(nodes_);
}

}  // namespace sd::engine
