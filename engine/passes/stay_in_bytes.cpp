// A statically quantised model dequantises before each op, and quantises after it. Dequantising
// sinks below the ops that only move or pick elements, and what is then left between the two is
// done on the levels themselves.
#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <numeric>

#include "engine/instructions/byte_maps.h"
#include "engine/passes/byte_patterns.h"
#include "engine/passes/passes.h"
#include "engine/session.h"

namespace sd::engine {
namespace {

constexpr int kLevels = 256;

/// The bytes 0 to 255.
NDArray allLevels(DataType type) {
  NDArray levels(Shape::vector(type, kLevels));
  auto* bytes = reinterpret_cast<std::uint8_t*>(levels.bytes());
  std::iota(bytes, bytes + kLevels, 0);
  return levels;
}

/// Finds whether values are elementwise functions of one array of bytes, by computing them for all
/// of its levels.
class Tabulator {
 public:
  Tabulator(const Rewriter& graph, Session& session) : graph_(graph), session_(session) {}

  /// Null if it is no such function.
  const NDArray* tabulate(ValueId value) {
    if (const auto found = tables_.find(value); found != tables_.end()) return &found->second;
    if (++visits_ > kMostNodes) return nullptr;

    const Match node = graph_.producerOf(value);
    std::vector<Value> inputs;
    if (const std::optional<Dequantised> x = asDequantised(graph_, value)) {
      if (!appendLevels(x->levels, x->type, inputs)) return nullptr;
      for (int k = 1; k < node.size(); ++k) inputs.push_back(numberOf(node[k]));
    } else if (!isFormula(node) || !appendOperands(node, inputs)) {
      return nullptr;
    }
    return &tables_.emplace(value, evaluate(node, inputs)).first->second;
  }

  ValueId source() const { return source_; }
  DataType sourceType() const { return sourceType_; }

  /// Whether a number was met that would add axes to the source.
  bool mayAddAxes() const { return numbersRank_ > graph_.rankOf(source_).value_or(0); }

  Value numberOf(ValueId constant) const {
    const std::shared_ptr<const Value> number = graph_.constantOf(constant)->value();
    return number->tensor().view(Shape::scalar(number->tensor().dataType()));
  }

 private:
  static constexpr int kMostNodes = 32;

  bool isFormula(Match node) const {
    return node.call() != nullptr && node.node().outputs.size() == 1 &&
           node.call()->formula(node.size(), session_).kernel != nullptr;
  }

  /// A table of a table is one table.
  bool appendLevels(ValueId levels, DataType type, std::vector<Value>& inputs) {
    const Match producer = graph_.producerOf(levels);
    const auto table = instructionAs<ByteTable>(producer);
    const ValueId source = table ? producer[0] : levels;
    const DataType sourceType = table ? table->inputType() : type;
    if (source_ != kAbsent && (source != source_ || sourceType != sourceType_)) return false;

    source_ = source;
    sourceType_ = sourceType;
    Value all = allLevels(sourceType);
    inputs.push_back(table ? Value(evaluate(producer, {&all, 1})) : std::move(all));
    return true;
  }

  bool appendOperands(Match node, std::vector<Value>& inputs) {
    for (const ValueId id : node.node().inputs) {
      if (const Constant* known = graph_.constantOf(id); known && known->shape().length() == 1) {
        numbersRank_ = std::max(numbersRank_, known->shape().rank());
        inputs.push_back(numberOf(id));
      } else if (const NDArray* table = tabulate(id)) {
        inputs.emplace_back(table->view());
      } else {
        return false;
      }
    }
    return true;
  }

  const Rewriter& graph_;
  Session& session_;
  std::map<ValueId, NDArray> tables_;
  ValueId source_ = kAbsent;
  DataType sourceType_ = UINT8;
  int numbersRank_ = 0;
  int visits_ = 0;
};

/// What the call `quantising` makes of `value`, if a table gives that. One that changes nothing is
/// dropped.
ValueId quantisedByTable(Rewriter& graph, Match quantising, ValueId value, Session& session) {
  Tabulator tabulator(graph, session);
  const NDArray* floats = tabulator.tabulate(value);
  if (floats == nullptr || floats->lengthOf() != kLevels || tabulator.mayAddAxes()) return kAbsent;

  std::vector<Value> inputs;
  inputs.emplace_back(floats->view());
  for (int k = 1; k < quantising.size(); ++k) inputs.push_back(tabulator.numberOf(quantising[k]));
  const NDArray results = evaluate(quantising, inputs);

  const DataType type = tabulator.sourceType();
  if (results.dataType() == type &&
      std::memcmp(results.bytes(), allLevels(type).bytes(), kLevels) == 0) {
    return tabulator.source();
  }
  return graph.add(std::make_shared<ByteTable>(type, results), {tabulator.source()});
}

/// Models that were trained to be quantised keep float weights, and quantise them as they run.
ValueId quantiseWeights(Rewriter& graph, Match node) {
  if (!node.is("quantize_linear")) return kAbsent;

  std::optional<NDArray> levels = evaluateOnConstants(graph, node);
  return levels ? graph.constant(std::move(*levels)) : kAbsent;
}

ValueId sinkDequantising(Rewriter& graph, Match node) {
  constexpr std::string_view kMoves[] = {"view", "flatten_2d", "unsqueeze", "drop_axes", "permute",
                                         "take", "slice_axes", "max_pool",  "extents"};
  const auto isMove = [&](std::string_view op) { return node.is(op); };
  if (std::ranges::none_of(kMoves, isMove)) return kAbsent;

  const std::optional<Dequantised> x = asDequantised(graph, node[0]);
  if (!x) return kAbsent;

  Ids inputs = node.node().inputs;
  inputs[0] = x->levels;
  const ValueId moved = graph.add(node.node().instruction, std::move(inputs));
  if (node.is("extents")) return moved;

  // The zero point tells later rules the dtype.
  const ValueId zeroPoint = graph.constant(NDArray::scalar(x->zeroPoint).cast(x->type));
  return graph.call("dequantize_linear", {moved, graph.producerOf(node[0])[1], zeroPoint});
}

/// Whether it is a reduce_by that takes the mean over all axes but the first two.
bool isMeanOfImages(const Rewriter& graph, Match node) {
  constexpr LongType kMean = 1;
  const Ints& ints = node.arguments().ints;
  const int rank = graph.rankOf(node[0]).value_or(0);
  if (!node.is("reduce_by") || node.intArg(0, 0) != kMean || rank < 3) return false;

  const bool hasAxesInput = node.size() > 1;
  const std::optional<Ints> axes =
      hasAxesInput ? graph.integersIn(node[1]) : Ints(ints.begin() + 1, ints.end());
  if (!axes || (hasAxesInput && ints.size() > 1)) return false;

  const AxisSet set = AxisSet::of(*axes, rank);
  return std::ssize(*axes) == rank - 2 && set.size() == rank - 2 && !set.contains(0) &&
         !set.contains(1);
}

ValueId averageLevels(Rewriter& graph, Match node) {
  const bool isPool = node.is("average_pool", 1) && node.arguments().ints.empty();
  const std::optional<Dequantised> x = asDequantised(graph, node[0]);
  if (!x || (!isPool && !isMeanOfImages(graph, node))) return kAbsent;

  const bool keepsAxes = isPool || node.boolArg(0, false);
  return graph.add(std::make_shared<ByteMean>(x->type, x->scale, x->zeroPoint, keepsAxes),
                   {x->levels});
}

ValueId joinLevels(Rewriter& graph, Match node, Session& session) {
  const Match joined = graph.made(node[0], "concatenate");
  const auto isDequantised = [&](ValueId id) { return asDequantised(graph, id).has_value(); };
  if (!joined || !std::ranges::all_of(joined.node().inputs, isDequantised)) return kAbsent;

  Ids pieces = joined.node().inputs;
  for (ValueId& id : pieces) id = quantisedByTable(graph, node, id, session);
  if (std::ranges::count(pieces, kAbsent) > 0) return kAbsent;

  graph.speakFor(joined);
  return graph.add(joined.node().instruction, std::move(pieces));
}

ValueId combineLevels(Rewriter& graph, Match node, const ByteScale& y) {
  const ClippedValue clipped = withoutClipping(graph, node[0], y);
  const Match call = graph.producerOf(clipped.value);
  const bool isProduct = call.is("multiply", 2);
  if (!isProduct && !call.is("add", 2) && !call.is("subtract", 2)) return kAbsent;

  const std::optional<Dequantised> a = asDequantised(graph, call[0]);
  const std::optional<Dequantised> b = asDequantised(graph, call[1]);
  if (!a || !b || !call.call()->broadcastsAsNumpy()) return kAbsent;

  using Kind = kernels::LevelArithmetic::Kind;
  const float first = a->scale / y.scale;
  const float second = isProduct ? b->scale : (call.is("add") ? b->scale : -b->scale) / y.scale;
  if (!std::isnormal(kLevels * first) || !std::isnormal(kLevels * second)) return kAbsent;

  const kernels::LevelArithmetic arithmetic = {isProduct ? Kind::Product : Kind::Sum,
                                               {a->zeroPoint, first},
                                               {b->zeroPoint, second},
                                               clipped.range};
  graph.speakFor(call);
  return graph.add(
      std::make_shared<ByteArithmetic>(arithmetic, ByteArithmetic::Types{a->type, b->type, y.type}),
      {a->levels, b->levels});
}

}  // namespace

void stayInBytes(Graph& graph) {
  if (!callsAnyOf(graph, {"dequantize_linear"})) return;

  Session session;
  const auto workOnLevels = [&](Rewriter& rewriter, Match node) {
    const std::optional<ByteScale> y = quantisingScaleOf(rewriter, node);
    if (!y) return kAbsent;

    ValueId levels = quantisedByTable(rewriter, node, node[0], session);
    if (levels == kAbsent) levels = joinLevels(rewriter, node, session);
    return levels != kAbsent ? levels : combineLevels(rewriter, node, *y);
  };
  Rewriter::apply(graph, {&quantiseWeights, &sinkDequantising, &averageLevels, workOnLevels});
}

}  // namespace sd::engine
