#include "c_api/promotion.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace sd::c_api {
namespace {

using Promotion = ops::OpFacts::Promotion;

std::vector<int> operandsOf(const ops::OpDescription& op, const Context& block) {
  const std::vector<ops::OpParameter> inputs = op.parameters(ops::OpParameter::Kind::Input);
  const auto isOperand = [&](int k) {
    if (op.facts().isOperand != nullptr) return op.facts().isOperand(block, k);
    return !inputs.empty() && inputs[std::min<std::size_t>(k, inputs.size() - 1)].isOperand;
  };

  std::vector<int> positions;
  for (int k = 0; k < block.width(); ++k) {
    if (isOperand(k)) positions.push_back(k);
  }
  return positions;
}

enum class Kind { Bool, Integer, Float, String };

Kind kindOf(DataType type) {
  if (isFloat(type)) return Kind::Float;
  if (isInteger(type)) return Kind::Integer;
  return type == BOOL ? Kind::Bool : Kind::String;
}

/// Whether NumPy calls the conversion safe, as it does that of any integer to float64.
bool holds(DataType to, DataType from) {
  if (to == from || from == BOOL || to == DOUBLE) return true;
  if (kindOf(to) < kindOf(from) || (isUnsigned(to) && !isUnsigned(from))) return false;
  return elementSize(to) > elementSize(from);
}

/// As numpy.result_type: the smallest dtype that holds them all.
DataType commonType(const std::vector<DataType>& types) {
  const auto holdsAll = [&](DataType to) {
    return std::ranges::all_of(types, [&](DataType from) { return holds(to, from); });
  };

  for (const DataType type : types) {
    if (holdsAll(type)) return type;
  }
  for (const DataType type : {INT16, INT32, INT64, FLOAT32}) {
    if (holdsAll(type)) return type;
  }
  return DOUBLE;
}

bool hasMixedKinds(const Context& block) {
  return std::ranges::any_of(block.inputs(), [&](const NDArray* input) {
    return kindOf(input->dataType()) != kindOf(block.input(0).dataType());
  });
}

std::optional<DataType> promotedType(const std::vector<DataType>& types, Promotion promotion,
                                     Context& block) {
  if (types.empty()) return std::nullopt;

  const auto [narrowest, widest] = std::ranges::minmax(types, {}, kindOf);
  const Kind kind = kindOf(widest);
  if (kind == kindOf(narrowest) || kind == Kind::String) return std::nullopt;
  if (kind == kindOf(types[0]) && promotion != Promotion::Always) return std::nullopt;

  // The ops want an output of their operands' dtype, so one of floats says which is meant.
  const NDArray* output = block.outputCount() > 0 ? block.fastpath_out()[0] : nullptr;
  const bool followsOutput =
      kind == Kind::Float && output != nullptr && isFloat(output->dataType());
  return followsOutput ? output->dataType() : commonType(types);
}

}  // namespace

void promoteOperands(ops::DeclarableOp& op, Context& block) {
  if (!hasMixedKinds(block)) return;

  const ops::OpDescription description = op.describe();
  const std::vector<int> positions = operandsOf(description, block);
  std::vector<DataType> types(positions.size());
  std::ranges::transform(positions, types.begin(),
                         [&](int k) { return block.input(k).dataType(); });

  // An op that refuses the dtype should name the input that brought it.
  const std::optional<DataType> type = promotedType(types, description.facts().promotion, block);
  const auto admitsType = [&](int k) { return op.getOpDescriptor()->inputTypes(k).admits(*type); };
  if (!type || !std::ranges::all_of(positions, admitsType)) return;

  for (const int k : positions) {
    if (block.input(k).dataType() != *type) block.setInput(k, block.input(k).cast(*type));
  }
}

}  // namespace sd::c_api
