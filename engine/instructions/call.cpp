#include "engine/instructions/call.h"

#include <algorithm>

#include "arrays/axis_order.h"
#include "arrays/broadcast_shape.h"
#include "engine/session.h"
#include "ndops/op_registrator.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

using ops::OpKind;

bool isRowMajor(const Value& value) {
  if (value.kind() != Value::Kind::Tensor) return false;

  const NDArray& array = value.tensor();
  return array.ordering() == 'c' && array.shape().isContiguous() && !array.isEmpty();
}

Dims channelsLastOrder(int rank) {
  Dims order = {0};
  for (int axis = 2; axis < rank; ++axis) order.push_back(axis);
  order.push_back(1);
  return order;
}

void alignRanks(Context& block) {
  for (int k = 0; k < 2; ++k) {
    while (block.input(k).lengthOf() != 1 &&
           block.input(k).rankOf() < block.input(1 - k).rankOf() &&
           block.input(1 - k).shape().isScalarLike()) {
      block.setInput(k, views::insertAxis(block.input(k), 0));
    }
  }
}

template <class T>
void appendBytes(const std::vector<T>& values, std::string& key) {
  key += ';' + std::to_string(values.size());
  for (const T value : values) key.append(reinterpret_cast<const char*>(&value), sizeof(value));
}

}  // namespace

void Arguments::loadInto(Context& block) const {
  *block.getTArguments() = floats;
  *block.getBArguments() = bools;
  *block.getDArguments() = dtypes;
  block.setIArguments(ints.data(), static_cast<int>(ints.size()));
}

bool areRowMajor(std::span<const Input> inputs) {
  return std::ranges::all_of(inputs, [](const Input& input) { return isRowMajor(*input.value); });
}

Call::Call(std::string_view op, Arguments arguments, Broadcasting broadcasting)
    : op_(ops::OpRegistrator::getInstance().requireOperation(op)),
      arguments_(std::move(arguments)) {
  const ops::OpDescriptor& rules = *op_.getOpDescriptor();
  const OpKind kind = rules.kind();
  require(kind != OpKind::List && kind != OpKind::Logic && kind != OpKind::Divergent,
          "{} works on a graph's variables, which a model does not have", op);

  const ops::OpDescription description = op_.describe();
  const auto inputs = description.parameters(ops::OpParameter::Kind::Input);
  for (int k = 0; k < std::ssize(inputs); ++k) {
    if (inputs[k].isChanged) changedInputs_.push_back(k);
    if (inputs[k].givesOnlyShape) shapeOnlyInputs_.push_back(k);
  }

  // A plugin may have effects that it does not declare.
  const ops::OpFacts& facts = description.facts();
  const bool isBuiltIn = std::string_view(facts.family) != "plugins";
  viewForm_ = facts.viewForm;
  formulaForm_ = facts.formulaForm;
  isPure_ = isBuiltIn && !facts.draws && !facts.prints && changedInputs_.empty();
  alignsRanks_ = broadcasting == Broadcasting::AsInNumpy &&
                 (kind == OpKind::Broadcastable || kind == OpKind::BroadcastableBool);
  mayOverwriteInput_ = isPure_ && rules.isAliasSafe() && rules.isSameMode() &&
                       rules.getNumberOfOutputs() == 1 &&
                       (kind == OpKind::Configurable || kind == OpKind::Broadcastable);
  keepsLayout_ = facts.keepsLayout || formulaForm_ != nullptr;
}

Call::Call(std::string_view op, Arguments arguments, GradientRoles roles)
    : Call(op, std::move(arguments)) {
  gradientRoles_ = std::move(roles);
}

std::shared_ptr<const Call> Call::withChannelsLast() const {
  const auto call = std::make_shared<Call>(name(), arguments_);
  call->keepsLayout_ = call->givesChannelsLast_ = true;
  return call;
}

bool Call::keepsShape() const {
  return mayOverwriteInput_ && op_.signature().kind() == OpKind::Configurable;
}

bool Call::givesBools() const {
  const ops::OpDescriptor& rules = op_.signature();
  return rules.kind() == OpKind::BroadcastableBool || rules.outputTypes(0) == ops::TypeSet{BOOL};
}

kernels::FormulaCall Call::formula(int inputs, Session& session) const try {
  Context& block = session.block;

  // A gradient op pairs its inputs by position, where a chain would broadcast them.
  const bool isBinary = op_.signature().kind() == OpKind::Broadcastable || gradientRoles_;
  if (formulaForm_ == nullptr || inputs != (isBinary ? 2 : 1) ||
      inputs < op_.signature().getNumberOfInputs() ||
      std::ssize(arguments_.floats) < op_.signature().getNumberOfTArgs()) {
    return {};
  }

  const ClearOnExit clear = {block};
  arguments_.loadInto(block);
  block.setInput(0, NDArray::scalar(0.0));
  return formulaForm_(block);
} catch (const Error&) {
  // The arguments are wrong, as a run that reaches the call will say.
  return {};
}

bool Call::readsOnlyShapeOf(int input) const {
  return std::ranges::count(shapeOnlyInputs_, input) > 0;
}

std::string Call::key() const {
  std::string key = *op_.getOpName() + (alignsRanks_ ? '+' : '-');
  appendBytes(arguments_.floats, key);
  appendBytes(arguments_.ints, key);
  appendBytes(arguments_.bools, key);
  appendBytes(arguments_.dtypes, key);
  return key;
}

void Call::load(std::span<const Input> inputs, Context& block) const {
  arguments_.loadInto(block);

  int count = 0;
  for (const Input& input : inputs) {
    if (input.isAbsent()) continue;

    const bool isChanged = std::ranges::count(changedInputs_, count) > 0;
    block.setInput(count++, isChanged ? input.tensor().dup() : input.tensor().view());
  }
  if (alignsRanks_ && count == 2) alignRanks(block);
}

/// Strings have no views, and the views of empty arrays are not worth their special cases.
bool Call::giveViews(std::span<Value> outputs, const Context& block) const {
  if (viewForm_ == nullptr || block.width() == 0 || block.input(0).isS() ||
      block.input(0).isEmpty()) {
    return false;
  }

  for (int k = 0; k < std::ssize(outputs); ++k) {
    std::optional<NDArray> view = viewForm_(block, k);
    if (!view) return false;
    outputs[k] = std::move(*view);
  }
  return true;
}

bool Call::giveRowMajorViews(std::span<Value> outputs, const Context& block) const try {
  return giveViews(outputs, block) && std::ranges::all_of(outputs, isRowMajor);
} catch (const Error&) {
  // The op will say it in its own name.
  return false;
}

/// One that is like the output, and whose memory nothing else sees.
const NDArray* Call::reusableInput(std::span<const Input> inputs) const {
  if (!mayOverwriteInput_) return nullptr;

  const bool isBinary = op_.signature().kind() == OpKind::Broadcastable;
  if (inputs.empty() || (isBinary && inputs.size() != 2)) return nullptr;

  for (int k = 0; k < (isBinary ? 2 : 1); ++k) {
    if (!inputs[k].mayBeOverwritten()) continue;

    const NDArray& array = inputs[k].tensor();
    if (!isBinary) return &array;

    const NDArray& other = inputs[1 - k].tensor();
    if (other.dataType() == array.dataType() && fitsInto(other.dims(), array.dims())) return &array;
  }
  return nullptr;
}

/// That of the longest input. So images that a layer has given channels last stay so.
void Call::supplyOutputInLayout(Context& block) const {
  if (block.width() == 0) return;

  const NDArray& model = *std::ranges::max(block.inputs(), {}, &NDArray::lengthOf);
  if (!givesChannelsLast_ && (model.shape().isContiguous() || model.isS())) return;

  const Dims order = givesChannelsLast_ ? channelsLastOrder(model.rankOf()) : axisOrderOf(model);
  if (std::ranges::is_sorted(order)) return;

  const std::unique_ptr<ShapeList> shapes = op_.outputShapes(block);
  const Shape& shape = shapes->shape(0);
  if (shape.rank() == order.size() && !shape.isEmpty() && !isString(shape.dataType())) {
    block.setOutput(0, newArrayInOrder(shape.dataType(), shape.dims(), order));
  }
}

/// Each as the input that it belongs to, or as the incoming gradient if that input is an outline.
void Call::supplyGradientsInLayout(Context& block) const {
  const GradientRoles& roles = gradientRoles_.value();
  const NDArray& incoming = block.input(roles.incoming);

  for (int k = 0; k < std::ssize(roles.differentiated); ++k) {
    if (roles.differentiated[k] < 0) continue;

    const NDArray& x = block.input(roles.differentiated[k]);
    const bool isOutline = std::ranges::count(x.strides(), 0) == x.rankOf();
    const Dims order = axisOrderOf(k == 0 && isOutline ? incoming : x);
    if (order.size() == x.rankOf() && !std::ranges::is_sorted(order) && !x.isEmpty()) {
      block.setOutput(k, newArrayInOrder(x.dataType(), x.dims(), order));
    }
  }
}

void Call::run(Operands operands, Session& session) const {
  Context& block = session.block;
  const ClearOnExit clear = {block};
  const bool isEager = session.keepsEagerLayouts;
  const bool mayShare = !isEager || areRowMajor(operands.inputs);
  const NDArray* reusable = mayShare ? reusableInput(operands.inputs) : nullptr;
  load(operands.inputs, block);
  if (isEager ? mayShare && giveRowMajorViews(operands.outputs, block)
              : giveViews(operands.outputs, block)) {
    return;
  }

  if (reusable != nullptr) {
    block.setOutput(0, reusable->view());
  } else if (keepsLayout_ && !isEager) {
    gradientRoles_ ? supplyGradientsInLayout(block) : supplyOutputInLayout(block);
  }
  if (op_.execute(&block) != Status::OK) throw Error(block.failure());

  require(block.outputCount() >= std::ssize(operands.outputs),
          "{} gave {} outputs, where {} are needed", name(), block.outputCount(),
          operands.outputs.size());
  for (int k = 0; k < std::ssize(operands.outputs); ++k) {
    // Models do not know libnd4j's empty array of rank 0.
    const NDArray& output = block.output(k);
    operands.outputs[k] = output.shape().isShapeless() && !isEager
                              ? NDArray(Shape::vector(output.dataType(), 0))
                              : output.view();
  }
}

std::vector<Shape> Call::outputShapes(std::span<const Input> inputs, Session& session) const {
  Context& block = session.block;
  const ClearOnExit clear = {block};
  load(inputs, block);

  ShapeList inputShapes;
  for (const NDArray* input : block.inputs()) inputShapes.borrow(input->shape());
  const std::unique_ptr<ShapeList> inferred(op_.calculateOutputShape(&inputShapes, block));

  std::vector<Shape> shapes;
  for (int k = 0; k < inferred->size(); ++k) {
    const Shape& shape = inferred->shape(k);
    shapes.push_back(shape.isShapeless() ? Shape::vector(shape.dataType(), 0) : shape);
  }
  return shapes;
}

}  // namespace sd::engine
