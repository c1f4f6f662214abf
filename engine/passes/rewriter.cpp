#include "engine/passes/rewriter.h"

#include <algorithm>
#include <numeric>

namespace sd::engine {
namespace {

template <class List, class T>
T elementOr(const List& list, int index, T fallback) {
  return index >= 0 && index < std::ssize(list) ? list[index] : fallback;
}

}  // namespace

const Arguments& Match::arguments() const {
  static const Arguments none;
  return call() != nullptr ? call()->arguments() : none;
}

double Match::floatArg(int index, double fallback) const {
  return elementOr(arguments().floats, index, fallback);
}

LongType Match::intArg(int index, LongType fallback) const {
  return elementOr(arguments().ints, index, fallback);
}

bool Match::boolArg(int index, bool fallback) const {
  return elementOr(arguments().bools, index, fallback);
}

Rewriter::Rewriter(Graph& graph)
    : graph_(graph), uses_(graph.countUses()), survivors_(graph.values.size()) {
  std::iota(survivors_.begin(), survivors_.end(), 0);
}

void Rewriter::apply(Graph& graph, std::initializer_list<Rule> rules) {
  Rewriter rewriter(graph);
  for (Node& node : graph.nodes) rewriter.offer(std::move(node), rules);

  for (ValueId& id : graph.outputs) id = rewriter.survivorOf(id);
  graph.nodes.assign(std::move_iterator(rewriter.nodes_.begin()),
                     std::move_iterator(rewriter.nodes_.end()));
  graph.prune();
}

void Rewriter::offer(Node node, std::initializer_list<Rule> rules) {
  for (ValueId& id : node.inputs) id = survivorOf(id);
  if (node.outputs.size() != 1) return append(std::move(node));

  for (const Rule& rule : rules) {
    origin_ = node.origin;
    try {
      const ValueId fresh = rule(*this, Match(&node));
      if (fresh != kAbsent) return replace(node.outputs[0], fresh);
    } catch (const Error&) {
      // The node is wrong, as a run that reaches it will say.
      break;
    }
  }
  append(std::move(node));
}

void Rewriter::append(Node node) {
  producers_.resize(graph_.values.size());
  for (const ValueId id : nodes_.emplace_back(std::move(node)).outputs) {
    producers_[id] = &nodes_.back();
  }
}

void Rewriter::replace(ValueId old, ValueId fresh) {
  survivors_[old] = fresh;
  uses_.resize(graph_.values.size());
  uses_[fresh] += uses_[old];

  ValueFacts& facts = graph_.values[fresh];
  if (fresh >= std::ssize(survivors_) && !facts.dtype) facts = graph_.values[old];
}

ValueId Rewriter::survivorOf(ValueId value) const {
  return elementOr(survivors_, value, value);
}

Match Rewriter::producerOf(ValueId value) const {
  return Match(elementOr<decltype(producers_), const Node*>(producers_, value, nullptr));
}

Match Rewriter::made(ValueId value, std::string_view op) const {
  const Match node = producerOf(value);
  return node.is(op) && node.node().outputs.size() == 1 ? node : Match();
}

Match Rewriter::made(ValueId value, std::string_view op, int inputs) const {
  const Match node = made(value, op);
  return node.size() == inputs ? node : Match();
}

ValueFacts Rewriter::facts(ValueId value) const {
  return value != kAbsent ? graph_.values[value] : ValueFacts();
}

std::optional<int> Rewriter::rankOf(ValueId value) const {
  return value != kAbsent ? graph_.values[value].rank() : std::nullopt;
}

std::optional<DataType> Rewriter::dtypeOf(ValueId value) const {
  return value != kAbsent ? graph_.values[value].dtype : std::nullopt;
}

const Constant* Rewriter::constantOf(ValueId value) const {
  return value != kAbsent ? graph_.values[value].constant.get() : nullptr;
}

int Rewriter::usesOf(ValueId value) const {
  return elementOr(uses_, value, 0);
}

std::optional<Symbols> Rewriter::symbolsIn(ValueId list) const {
  std::optional<Symbols> symbols = list != kAbsent ? graph_.values[list].elements : std::nullopt;
  if (!symbols) return std::nullopt;

  for (Symbol& symbol : *symbols) symbol = graph_.identityOf(symbol);
  return symbols;
}

std::optional<Ints> Rewriter::integersIn(ValueId list) const {
  const std::optional<Symbols> symbols = symbolsIn(list);
  if (!symbols || !std::ranges::all_of(*symbols, &Symbol::isNumber)) return std::nullopt;

  Ints numbers;
  for (const Symbol& symbol : *symbols) numbers.push_back(symbol.number);
  return numbers;
}

std::optional<double> Rewriter::numberBeside(ValueId number, ValueId other) const {
  const Constant* known = constantOf(number);
  if (known == nullptr || known->shape().length() != 1 || !isFloat(known->shape().dataType()) ||
      known->shape().rank() > rankOf(other).value_or(0)) {
    return std::nullopt;
  }
  return known->value()->tensor().e<double>(0);
}

std::optional<Rewriter::WithNumber> Rewriter::withNumber(Match node, std::string_view op) const {
  for (int k = 0; k < 2 && node.is(op, 2); ++k) {
    if (const auto number = numberBeside(node[1 - k], node[k])) return WithNumber{node[k], *number};
  }
  return std::nullopt;
}

bool Rewriter::isLastAxis(LongType axis, ValueId value) const {
  return axis == -1 || (axis >= 0 && axis + 1 == rankOf(value));
}

ValueId Rewriter::call(std::string_view op, Ids inputs, Arguments arguments) {
  std::erase(inputs, kAbsent);
  return add(std::make_shared<Call>(op, std::move(arguments)), std::move(inputs));
}

ValueId Rewriter::add(std::shared_ptr<const Instruction> instruction, Ids inputs) {
  return addAll(std::move(instruction), 1, std::move(inputs))[0];
}

Ids Rewriter::addAll(std::shared_ptr<const Instruction> instruction, int outputs, Ids inputs) {
  for (ValueId& id : inputs) id = survivorOf(id);

  Ids values(outputs);
  for (ValueId& id : values) id = graph_.addValue();
  append({std::move(instruction), std::move(inputs), values, origin_});
  return values;
}

}  // namespace sd::engine
