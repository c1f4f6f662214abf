#include "engine/instructions/fused_chain.h"

#include <algorithm>

#include "arrays/axis_order.h"
#include "arrays/broadcast_shape.h"
#include "engine/instructions/call.h"
#include "engine/session.h"

namespace sd::engine {
namespace {

using kernels::Chain;
using kernels::Plane;

bool isOperandFor(const Input& input, DataType type, DimSpan dims) {
  return input.value->kind() == Value::Kind::Tensor && input.tensor().dataType() == type &&
         !input.tensor().isEmpty() && fitsInto(input.tensor().dims(), dims);
}

/// `operand` as a matrix like a layer's result, if its strides allow that.
std::optional<Plane> planeOf(const NDArray& operand, const Layer::Result& result) {
  Plane plane = {operand.bytes(), operand.dataType(), 0,
                 broadcastStride(operand, result.dims, result.channelAxis)};

  LongType rows = 1;
  for (int axis = result.dims.size() - 1; axis >= 0; --axis) {
    if (axis == result.channelAxis || result.dims[axis] == 1) continue;

    const LongType stride = broadcastStride(operand, result.dims, axis);
    if (rows == 1) plane.rowStride = stride;
    if (stride != plane.rowStride * rows) return std::nullopt;
    rows *= result.dims[axis];
  }
  return plane;
}

}  // namespace

const NDArray* FusedChain::leaderOf(std::span<const Input> inputs) const {
  for (const Input& leader : inputs.first(leaders_)) {
    if (leader.value->kind() != Value::Kind::Tensor || !leader.tensor().isR()) return nullptr;

    const NDArray& array = leader.tensor();
    const auto fits = [&](const Input& input) {
      return isOperandFor(input, array.dataType(), array.dims());
    };
    if (std::ranges::all_of(inputs, fits)) return &array;
  }
  return nullptr;
}

void FusedChain::run(Operands operands, Session& session) const {
  const NDArray* leader = leaderOf(operands.inputs);
  if (leader == nullptr || (session.keepsEagerLayouts && !areRowMajor(operands.inputs))) {
    return runPieces(operands, session);
  }

  const auto reusable = std::ranges::find_if(operands.inputs, [&](const Input& input) {
    return input.mayBeOverwritten() && input.tensor().isSameShape(*leader);
  });
  NDArray result = reusable != operands.inputs.end()
                       ? reusable->tensor().view()
                       : newArrayInOrder(leader->dataType(), leader->dims(), axisOrderOf(*leader));

  sd::Operands::Entry arrays[Chain::kMostOperands];
  int count = 0;
  for (const Input& input : operands.inputs) arrays[count++] = input.tensor();
  chain_.map({arrays, count}, result);
  operands.outputs[0] = std::move(result);
}

void FusedChain::runPieces(Operands operands, Session& session) const try {
  PoolVector<Value> inputs;
  for (const Input& input : operands.inputs) inputs.push_back(input.take());
  pieces_.run(inputs, operands.outputs, session);
} catch (const Error& error) {
  throw NodeError(error.what());
}

FusedLayer::FusedLayer(std::shared_ptr<const Instruction> layer, int layerInputs,
                       std::shared_ptr<const FusedChain> chain)
    : layer_(std::move(layer)),
      layerInputs_(layerInputs),
      chain_(std::move(chain)),
      name_(std::string(layer_->name()).append("+").append(chain_->name())) {}

void FusedLayer::run(Operands operands, Session& session) const {
  const Layer& layer = *layer_->asLayer();
  const std::span<const Input> own = operands.inputs.first(layerInputs_);
  const std::span<const Input> others = operands.inputs.subspan(layerInputs_);
  const Layer::Result result = layer.resultFor(own, session);

  Plane planes[Chain::kMostOperands];
  std::size_t count = 1;
  for (const Input& input : others) {
    const std::optional<Plane> plane = isOperandFor(input, result.type, result.dims)
                                           ? planeOf(input.tensor(), result)
                                           : std::nullopt;
    if (plane) planes[count++] = *plane;
  }

  if (count <= others.size()) {
    Value head;
    layer.run({own, {&head, 1}}, session);
    PoolVector<Input> inputs = {{&head, &head}};
    inputs.insert(inputs.end(), others.begin(), others.end());
    return chain_->run({inputs, operands.outputs}, session);
  }

  NDArray y = result.allocate();
  if (!y.isEmpty()) {
    planes[0] = kernels::densePlane(y.bytes(), FLOAT32, {1, result.dims[result.channelAxis]});
    const Chain::Bound chain(chain_->chain(), FLOAT32);
    layer.compute(own, y, [&](const blas::Rectangle& block) {
      Plane parts[Chain::kMostOperands];
      for (std::size_t k = 0; k < count; ++k) parts[k] = planes[k].from(block.top, block.left);
      chain.run(std::span(parts, count), parts[0], {block.rows, block.columns});
    });
  }
  operands.outputs[0] = result.converted(std::move(y));
}

}  // namespace sd::engine
