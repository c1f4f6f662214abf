#include "c_api/promotion.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

namespace sd::c_api {
namespace {

/// Which inputs are operands: those from `first` to `last`, in steps.
struct Operands {
  bool contains(int index) const {
    return index >= first && index <= last && (index - first) % step == 0;
  }

  int first;
  int last;
  int step = 1;
};

constexpr Operands kNone = {0, -1};
constexpr Operands kFirstTwo = {0, 1};
constexpr Operands kAfterTheCondition = {1, 2};
constexpr Operands kAroundTheIndices = {0, 2, 2};
constexpr Operands kAll = {0, INT32_MAX};

Operands allButTheLast(const Context& block) {
  return {0, block.width() - 2};
}

Operands allButTheAxis(const Context& block) {
  const bool axisIsLastInput = block.boolArg(0, false);
  return axisIsLastInput ? allButTheLast(block) : kAll;
}

Operands secondHalf(const Context& block) {
  return {block.width() / 2, block.width() - 1};
}

/// The dtype when the first operand is of the widest kind already.
enum class Result {
  /// The op converts the others to it by itself, and callers count on that.
  LikeFirst,
  AsInNumpy,
};

struct Rule {
  std::string_view op;
  Operands operands;
  Result result = Result::LikeFirst;

  /// For an op whose list of inputs holds indices too.
  Operands (*operandsOfCall)(const Context&) = nullptr;
};

// Broadcasting ops, those of plugins too, are listed only as exceptions.
constexpr Rule kRules[] = {
    // Their result has the dtype of x by definition.
    {"assign", kNone},
    {"boolean_and", kNone},
    {"boolean_or", kNone},
    {"boolean_xor", kNone},
    {"replace_nans", kNone},

    {"select", kAfterTheCondition},
    {"Where", kAfterTheCondition},
    {"where_np", kAfterTheCondition},

    {"scatter_add", kAroundTheIndices},
    {"scatter_div", kAroundTheIndices},
    {"scatter_max", kAroundTheIndices},
    {"scatter_min", kAroundTheIndices},
    {"scatter_mul", kAroundTheIndices},
    {"scatter_sub", kAroundTheIndices},
    {"scatter_upd", kAroundTheIndices},
    {"scatter_nd_add", kAroundTheIndices},
    {"scatter_nd_sub", kAroundTheIndices},
    {"scatter_nd_update", kAroundTheIndices},

    {"cosine_distance", kFirstTwo},
    {"cosine_similarity", kFirstTwo},
    {"count_unequal", kFirstTwo},
    {"euclidean_distance", kFirstTwo},
    {"hamming_distance", kFirstTwo},
    {"jaccard_distance", kFirstTwo},
    {"manhattan_distance", kFirstTwo},
    {"reduce_dot", kFirstTwo},

    {"compare_and_bitpack", kFirstTwo},
    {"lin_space", kFirstTwo},
    {"clipbyvalue", kAll},
    {"mergeadd", kAll},
    {"mergemax", kAll},
    {"parallel_stack", kAll},
    {"range", kAll},
    {"stack", kAll},

    {"eq_scalar", kFirstTwo, Result::AsInNumpy},
    {"gt_scalar", kFirstTwo, Result::AsInNumpy},
    {"gte_scalar", kFirstTwo, Result::AsInNumpy},
    {"lt_scalar", kFirstTwo, Result::AsInNumpy},
    {"lte_scalar", kFirstTwo, Result::AsInNumpy},
    {"neq_scalar", kFirstTwo, Result::AsInNumpy},

    {"axpy", kFirstTwo, Result::AsInNumpy},
    {"cross", kFirstTwo, Result::AsInNumpy},
    {"listdiff", kFirstTwo, Result::AsInNumpy},
    {"matmul", kFirstTwo, Result::AsInNumpy},
    {"matrix_set_diag", kFirstTwo, Result::AsInNumpy},
    {"tensormmul", kFirstTwo, Result::AsInNumpy},
    {"flatten", kAll, Result::AsInNumpy},
    {"mergeavg", kAll, Result::AsInNumpy},
    {"mergemaxindex", kAll, Result::AsInNumpy},

    {"concat", kAll, Result::AsInNumpy, allButTheAxis},
    {"dynamic_stitch", kAll, Result::LikeFirst, secondHalf},
    {"embedding_lookup", {0, 0}, Result::LikeFirst, allButTheLast},
};

Rule ruleFor(const ops::DeclarableOp& op) {
  const std::string_view name = *op.getOpName();
  const Rule* listed = std::ranges::find(kRules, name, &Rule::op);
  if (listed != std::end(kRules)) return *listed;

  switch (op.signature().kind()) {
    case ops::OpKind::Broadcastable: return {name, kFirstTwo};
    case ops::OpKind::BroadcastableBool: return {name, kFirstTwo, Result::AsInNumpy};
    default: return {name, kNone};
  }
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

std::optional<DataType> promotedType(const std::vector<DataType>& types, Result result,
                                     Context& block) {
  if (types.empty()) return std::nullopt;

  const auto [narrowest, widest] = std::ranges::minmax(types, {}, kindOf);
  const Kind kind = kindOf(widest);
  if (kind == kindOf(narrowest) || kind == Kind::String) return std::nullopt;
  if (kind == kindOf(types[0]) && result == Result::LikeFirst) return std::nullopt;

  // The ops want an output of their operands' dtype, so one of floats says which is meant.
  const NDArray* output = block.outputCount() > 0 ? block.fastpath_out()[0] : nullptr;
  const bool followsOutput =
      kind == Kind::Float && output != nullptr && isFloat(output->dataType());
  return followsOutput ? output->dataType() : commonType(types);
}

}  // namespace

bool isOperand(const ops::DeclarableOp& op, int index) {
  return ruleFor(op).operands.contains(index);
}

void promoteOperands(ops::DeclarableOp& op, Context& block) {
  if (!hasMixedKinds(block)) return;

  const Rule rule = ruleFor(op);
  const Operands operands =
      rule.operandsOfCall != nullptr ? rule.operandsOfCall(block) : rule.operands;

  std::vector<int> positions;
  std::vector<DataType> types;
  for (int k = 0; k < block.width(); ++k) {
    if (!operands.contains(k)) continue;

    positions.push_back(k);
    types.push_back(block.input(k).dataType());
  }

  // An op that refuses the dtype should name the input that brought it.
  const std::optional<DataType> type = promotedType(types, rule.result, block);
  const auto admitsType = [&](int k) { return op.getOpDescriptor()->inputTypes(k).admits(*type); };
  if (!type || !std::ranges::all_of(positions, admitsType)) return;

  for (const int k : positions) {
    if (block.input(k).dataType() != *type) block.setInput(k, block.input(k).cast(*type));
  }
}

}  // namespace sd::c_api
