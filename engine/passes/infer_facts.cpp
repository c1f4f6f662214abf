#include "engine/passes/infer_facts.h"

#include <algorithm>
#include <unordered_map>

#include "engine/passes/rewriter.h"

namespace sd::engine {
namespace {

// Stands in the place of an extent that is the output's own, until that gets its name.
constexpr Symbol kNew = {Symbol::Kind::Extent, kAbsent, 0};

/// A call, and what is known of its inputs. Asking for what is unknown throws, to end a rule.
struct Site : Match {
  struct Unknown {};

  template <class T>
  static const T& known(const std::optional<T>& fact) {
    if (!fact) throw Unknown();
    return *fact;
  }

  const ValueFacts& input(int index) const {
    if ((*this)[index] == kAbsent) throw Unknown();
    return graph.values[(*this)[index]];
  }

  const Symbols& dims(int index) const { return known(input(index).dims); }
  int rank(int index) const { return known(input(index).rank()); }
  bool knowsDims(int count) const {
    return size() >= count && std::all_of(node().inputs.begin(), node().inputs.begin() + count,
                                          [&](ValueId id) { return graph.values[id].dims; });
  }

  Ints numbers(int index) const {
    Ints list;
    for (const Symbol& element : known(input(index).elements)) {
      if (!element.isNumber()) throw Unknown();
      list.push_back(element.number);
    }
    return list;
  }

  /// The identities of a list's elements. Its length must be known.
  Symbols list(int index) const {
    Symbols symbols = known(input(index).elements);
    for (Symbol& symbol : symbols) symbol = graph.identityOf(symbol);
    return symbols;
  }

  const Graph& graph;
};

/// The dtype is that of input 0 unless the rule changes it.
using Rule = void (*)(const Site& call, ValueFacts& y);

Symbols broadcast(Symbols a, Symbols b) {
  if (a.size() < b.size()) std::swap(a, b);
  for (std::size_t k = 0; k < b.size(); ++k) {
    Symbol& own = a[a.size() - b.size() + k];
    if (own == Symbol::of(1) || (b[k].isNumber() && b[k].number != 1)) {
      own = b[k];
    } else if (!own.isNumber() && b[k] != Symbol::of(1) && own != b[k]) {
      own = kNew;
    }
  }
  return a;
}

/// A list of sizes as extents. An element of any other value might be negative.
Symbols asExtents(Symbols list) {
  for (Symbol& symbol : list) {
    if (symbol.kind == Symbol::Kind::Element || symbol.number < 0) symbol = kNew;
  }
  return list;
}

void likeInput(const Site& call, ValueFacts& y) {
  y.dims = call.input(0).dims;
}

void broadcastInputs(const Site& call, ValueFacts& y) {
  if (!call.knowsDims(call.size())) return;

  y.dims = Symbols();
  for (int k = 0; k < call.size(); ++k) y.dims = broadcast(*y.dims, call.dims(k));
}

void testElements(const Site& call, ValueFacts& y) {
  y.dtype = BOOL;
  likeInput(call, y);
}

void ifElse(const Site& call, ValueFacts& y) {
  y.dtype = call.input(1).dtype;
  broadcastInputs(call, y);
}

void castLike(const Site& call, ValueFacts& y) {
  y.dtype = call.input(1).dtype;
  y.dims = call.input(0).dims;
  if (y.dtype == INT64) y.elements = call.input(0).elements;
}

void matmul(const Site& call, ValueFacts& y) {
  if (!call.knowsDims(2) || call.rank(0) < 2 || call.rank(1) < 2 || call.intArg(2, 0) != 0) return;

  const Symbols& a = call.dims(0);
  const Symbols& b = call.dims(1);
  y.dims = broadcast({a.begin(), a.end() - 2}, {b.begin(), b.end() - 2});
  y.dims->push_back(a.rbegin()[call.intArg(0, 0) != 0 ? 0 : 1]);
  y.dims->push_back(b.rbegin()[call.intArg(1, 0) != 0 ? 1 : 0]);
}

/// Input 0, with an extent of input 1 along its last axis.
void withOutputsAlong(const Site& call, LongType axis, ValueFacts& y) {
  Symbols dims = call.dims(0);
  dims[normalizeAxis(-1, call.rank(0))] = call.dims(1)[normalizeAxis(axis, call.rank(1))];
  y.dims = std::move(dims);
}

void attend(const Site& call, ValueFacts& y) {
  if (!call.knowsDims(call.size())) return;

  int rank = 2;
  for (int k = 0; k < call.size(); ++k) rank = std::max(rank, call.rank(k));
  y.dims = Symbols(rank, kNew);
  y.dims->back() = call.dims(2)[normalizeAxis(-1, call.rank(2))];
}

/// An op on [N, C] and spatial axes.
void slideWindow(const Site& call, Symbol channels, ValueFacts& y) {
  if (call.rank(0) < 3) return;

  y.dims = Symbols(call.rank(0), kNew);
  (*y.dims)[0] = call.dims(0)[0];
  (*y.dims)[1] = channels;
}

void convolve(const Site& call, ValueFacts& y) {
  if (call.rank(1) != call.rank(0) || call.rank(0) < 3) return;
  slideWindow(call, call.dims(1)[0], y);

  // The layers that weigh channels keep a single pixel.
  const Ints& ints = call.arguments().ints;
  for (int axis = 2; axis < call.rank(0); ++axis) {
    const bool isSmall = std::all_of(ints.begin() + std::min<LongType>(2, std::ssize(ints)),
                                     ints.end(), [](LongType number) { return number <= 1; });
    const int padsBefore = 2 + call.rank(0) - 2 + axis - 2;
    const bool isPadded =
        call.intArg(padsBefore, 0) != 0 || call.intArg(padsBefore + call.rank(0) - 2, 0) != 0;
    if (isSmall && !isPadded && call.dims(1)[axis] == Symbol::of(1)) {
      (*y.dims)[axis] = call.dims(0)[axis];
    }
  }
}

void pool(const Site& call, ValueFacts& y) {
  slideWindow(call, call.dims(0)[normalizeAxis(1, call.rank(0))], y);
  if (y.dims && call.arguments().ints.empty()) {
    std::fill(y.dims->begin() + 2, y.dims->end(), Symbol::of(1));
  }
}

void permute(const Site& call, ValueFacts& y) {
  const Ints& axes = call.arguments().ints;
  if (call.size() != 1) return;
  if (axes.empty()) {
    y.dims = Symbols(call.dims(0).rbegin(), call.dims(0).rend());
    return;
  }

  Symbols dims(axes.size(), kNew);
  for (std::size_t k = 0; call.knowsDims(1) && k < axes.size(); ++k) {
    dims[k] = call.dims(0)[normalizeAxis(axes[k], call.rank(0))];
  }
  y.dims = std::move(dims);
}

/// The extent that makes the products of `others` and `all` equal.
Symbol quotientOf(Symbols all, const Symbols& others) {
  LongType dividend = 1;
  LongType divisor = 1;
  for (const Symbol& extent : others) {
    if (extent.isNumber()) {
      divisor = checkedProduct(divisor, extent.number);
    } else if (const auto same = std::ranges::find(all, extent); same != all.end()) {
      all.erase(same);
    } else {
      return kNew;
    }
  }

  for (const Symbol& extent : all) {
    if (extent.isNumber()) dividend = checkedProduct(dividend, extent.number);
  }
  std::erase_if(all, [](const Symbol& extent) { return extent.isNumber(); });
  if (all.empty() && divisor > 0) return Symbol::of(dividend / divisor);
  return all.size() == 1 && dividend == divisor ? all[0] : kNew;
}

void view(const Site& call, ValueFacts& y) {
  if (!call.input(1).elements) return;

  const Symbols list = call.list(1);
  const Symbols x = call.input(0).dims.value_or(Symbols());
  Symbols dims = asExtents(list);
  for (std::size_t k = 0; k < dims.size() && !call.boolArg(0, false); ++k) {
    // 0 keeps an extent, and any other symbol might be 0.
    const Symbol kept = k < x.size() ? x[k] : kNew;
    if (dims[k] == Symbol::of(0)) dims[k] = kept;
    if (!dims[k].isNumber() && dims[k] != kept) dims[k] = kNew;
  }

  const auto rest = std::ranges::find(list, Symbol::of(-1)) - list.begin();
  if (call.knowsDims(1) && rest < std::ssize(list)) {
    Symbols others = dims;
    others.erase(others.begin() + rest);
    dims[rest] = quotientOf(x, others);
  }
  y.dims = std::move(dims);
  if (y.dims->size() <= 1) y.elements = call.input(0).elements;
}

void unsqueeze(const Site& call, ValueFacts& y) {
  if (!call.knowsDims(1)) return;

  const Ints listed = call.numbers(1);
  const int rank = call.rank(0) + static_cast<int>(listed.size());
  if (rank > kMaxRank || AxisSet::of(listed, rank).size() != std::ssize(listed)) return;

  y.dims = Symbols();
  auto next = call.dims(0).begin();
  for (int axis = 0; axis < rank; ++axis) {
    y.dims->push_back(AxisSet::of(listed, rank).contains(axis) ? Symbol::of(1) : *next++);
  }
  if (rank <= 1) y.elements = call.input(0).elements;
}

Symbols without(const Symbols& dims, AxisSet axes, bool keepsOnes) {
  Symbols rest;
  for (int axis = 0; axis < std::ssize(dims); ++axis) {
    if (!axes.contains(axis)) rest.push_back(dims[axis]);
    if (axes.contains(axis) && keepsOnes) rest.push_back(Symbol::of(1));
  }
  return rest;
}

void dropAxes(const Site& call, ValueFacts& y) {
  const Ints axes = call.numbers(1);
  if (axes.empty()) return;

  y.dims = without(call.dims(0), AxisSet::of(axes, call.rank(0)), false);
  y.elements = call.input(0).elements;
}

void reduceBy(const Site& call, ValueFacts& y) {
  const Ints& ints = call.arguments().ints;
  if (!call.knowsDims(1) || ints.empty() || (call.size() > 1 && ints.size() > 1)) return;

  const Ints axes = call.size() > 1 ? call.numbers(1) : Ints(ints.begin() + 1, ints.end());
  if (axes.empty()) return;
  y.dims = without(call.dims(0), AxisSet::of(axes, call.rank(0)), call.boolArg(0, false));
}

/// Python's [start:end].
Symbols sliceOf(const Symbols& list, LongType start, LongType end) {
  const LongType size = std::ssize(list);
  start = std::clamp<LongType>(start < 0 ? start + size : start, 0, size);
  end = std::clamp<LongType>(end < 0 ? end + size : end, start, size);
  return {list.begin() + start, list.begin() + end};
}

void giveList(Symbols list, ValueFacts& y) {
  y.dims = Symbols{Symbol::of(std::ssize(list))};
  y.elements = std::move(list);
}

void extents(const Site& call, ValueFacts& y) {
  y.dtype = INT64;
  y.dims = Symbols{kNew};
  if (!call.knowsDims(1)) return;

  Symbols all = call.dims(0);
  for (int axis = 0; axis < std::ssize(all); ++axis) {
    if (!all[axis].isNumber()) all[axis] = {Symbol::Kind::Extent, call[0], axis};
  }
  giveList(sliceOf(all, call.intArg(0, 0), call.intArg(1, kMaxRank)), y);
}

void sliceAxes(const Site& call, ValueFacts& y) {
  if (!call.knowsDims(1)) return;

  y.dims = Symbols(call.rank(0), kNew);
  const Ints axes = call.size() > 3 ? call.numbers(3) : Ints();
  const bool isPlain = call.size() < 5 || call.numbers(4) == Ints{1};
  if (call.input(0).elements && call.rank(0) == 1 && isPlain && call.numbers(1).size() == 1 &&
      call.numbers(2).size() == 1) {
    return giveList(sliceOf(*call.input(0).elements, call.numbers(1)[0], call.numbers(2)[0]), y);
  }

  const AxisSet cut = AxisSet::ofOrAll(axes, call.rank(0));
  for (int axis = 0; axis < call.rank(0); ++axis) {
    if (!cut.contains(axis)) (*y.dims)[axis] = call.dims(0)[axis];
  }
}

void take(const Site& call, ValueFacts& y) {
  if (!call.knowsDims(2)) return;

  Symbols dims = call.dims(0);
  const auto place = dims.erase(dims.begin() + normalizeAxis(call.intArg(0, 0), call.rank(0)));
  dims.insert(place, call.dims(1).begin(), call.dims(1).end());
  y.dims = std::move(dims);

  const std::optional<Symbols>& list = call.input(0).elements;
  if (!list || !call.input(1).elements) return;

  Symbols taken;
  for (const LongType index : call.numbers(1)) {
    taken.push_back((*list)[normalizeAxis(index, static_cast<int>(list->size()))]);
  }
  y.elements = std::move(taken);
}

void concatenate(const Site& call, ValueFacts& y) {
  if (call.size() == 0 || !call.knowsDims(call.size())) return;

  Symbols list;
  bool isList = true;
  for (int k = 0; k < call.size(); ++k) {
    if (call.rank(k) != call.rank(0)) return;

    const std::optional<Symbols>& own = call.input(k).elements;
    isList = isList && own && call.rank(0) == 1;
    if (isList) list.insert(list.end(), own->begin(), own->end());
  }

  const int axis = normalizeAxis(call.intArg(0, 0), call.rank(0));
  if (isList && list.size() <= kMaxRank) return giveList(std::move(list), y);

  // A piece that is empty along the axis need not fit the others.
  y.dims = call.dims(0);
  for (int k = 1; k < call.size(); ++k) {
    for (int other = 0; other < call.rank(0); ++other) {
      const bool isSettled = call.dims(k)[axis].isNumber() && call.dims(k)[axis].number > 0;
      Symbol& extent = (*y.dims)[other];
      if (other == axis || extent != call.dims(k)[other]) {
        extent = other != axis && isSettled ? call.dims(k)[other] : kNew;
      }
    }
  }
}

void keepRank(const Site& call, ValueFacts& y) {
  if (call.knowsDims(1)) y.dims = Symbols(call.rank(0), kNew);
}

void chunk(const Site& call, ValueFacts& y) {
  Symbols dims = call.dims(0);
  dims[normalizeAxis(call.intArg(1, 0), call.rank(0))] = kNew;
  y.dims = std::move(dims);
}

void takeAtRows(const Site& call, ValueFacts& y) {
  const Symbol depth = call.dims(1)[normalizeAxis(-1, call.rank(1))];
  if (!depth.isNumber() || depth.number > call.rank(0) || call.intArg(0, 0) != 0) return;

  y.dims = Symbols(call.dims(1).begin(), call.dims(1).end() - 1);
  y.dims->insert(y.dims->end(), call.dims(0).begin() + depth.number, call.dims(0).end());
}

const std::unordered_map<std::string_view, Rule>& rulesByOp() {
  static const std::unordered_map<std::string_view, Rule> rules = {
      {"isnan", testElements},
      {"isinf", testElements},
      {"if_else", ifElse},
      {"cast_like", castLike},
      {"layer_normalization", likeInput},
      {"rms_norm", likeInput},
      {"batchnorm", likeInput},
      {"group_norm", likeInput},
      {"instance_norm", likeInput},
      {"rotary_embedding", likeInput},
      {"triangle", likeInput},
      {"dropout_with_mask", likeInput},
      {"put_nd", likeInput},
      {"dequantize_linear",
       [](const Site& call, ValueFacts& y) {
         const std::vector<DataType>& stated = call.arguments().dtypes;
         y = {.dtype = stated.empty() ? call.input(1).dtype : stated[0],
              .dims = call.input(0).dims};
       }},
      {"quantize_linear",
       [](const Site& call, ValueFacts& y) {
         const std::vector<DataType>& stated = call.arguments().dtypes;
         y = {.dtype = call.size() > 2 ? call.input(2).dtype : UINT8, .dims = call.input(0).dims};
         if (!stated.empty()) y.dtype = stated[0];
       }},
      {"convolution_integer",
       [](const Site& call, ValueFacts& y) {
         y.dtype = INT32;
         convolve(call, y);
       }},
      {"quantized_convolution",
       [](const Site& call, ValueFacts& y) {
         y.dtype = call.input(7).dtype;
         if (call.rank(3) == call.rank(0) && call.rank(0) >= 3)
           slideWindow(call, call.dims(3)[0], y);
       }},
      {"dynamic_quantize_linear",
       [](const Site& call, ValueFacts& y) { y = {.dtype = UINT8, .dims = call.input(0).dims}; }},
      {"matmul", matmul},
      {"matmul_integer",
       [](const Site& call, ValueFacts& y) {
         y.dtype = INT32;
         matmul(call, y);
       }},
      {"linear_layer",
       [](const Site& call, ValueFacts& y) {
         withOutputsAlong(call, call.boolArg(0, true) ? 0 : 1, y);
       }},
      {"matmul_nbits", [](const Site& call, ValueFacts& y) { withOutputsAlong(call, 0, y); }},
      {"attend", attend},
      {"scaled_dot_product_attention", keepRank},
      {"convolution", convolve},
      {"transposed_convolution",
       [](const Site& call, ValueFacts& y) { slideWindow(call, kNew, y); }},
      {"max_pool", pool},
      {"average_pool", pool},
      {"permute", permute},
      {"view", view},
      {"unsqueeze", unsqueeze},
      {"drop_axes", dropAxes},
      {"flatten_2d", [](const Site&, ValueFacts& y) { y.dims = Symbols(2, kNew); }},
      {"split_heads", [](const Site&, ValueFacts& y) { y.dims = Symbols(4, kNew); }},
      {"range", [](const Site&, ValueFacts& y) { y = {.dims = Symbols(1, kNew)}; }},
      {"expand", [](const Site& call,
                    ValueFacts& y) { y.dims = broadcast(call.dims(0), asExtents(call.list(1))); }},
      {"fill",
       [](const Site& call, ValueFacts& y) {
         y.dtype = call.size() > 1 ? call.input(1).dtype : std::nullopt;
         y.dims = asExtents(call.list(0));
       }},
      {"reduce_by", reduceBy},
      {"extents", extents},
      {"slice_axes", sliceAxes},
      {"take", take},
      {"take_nd", takeAtRows},
      {"concatenate", concatenate},
      {"chunk", chunk},
      {"pad_axes", keepRank},
      {"interpolate", keepRank},
      {"gather_along_axis", keepRank},
  };
  return rules;
}

Rule ruleFor(const Call& call) {
  if (call.keepsShape()) return likeInput;
  if (call.broadcastsAsNumpy()) return broadcastInputs;

  const auto found = rulesByOp().find(call.name());
  return found != rulesByOp().end() ? found->second : nullptr;
}

/// Gives the output's own extents and elements their names.
ValueFacts completed(ValueFacts facts, ValueId id) {
  if (facts.rank() > kMaxRank) facts.dims.reset();
  for (int axis = 0; axis < facts.rank().value_or(0); ++axis) {
    if ((*facts.dims)[axis] == kNew) (*facts.dims)[axis] = {Symbol::Kind::Extent, id, axis};
  }

  const std::optional<Dims> dims = facts.fixedDims();
  const LongType length = dims && dims->size() <= 1 ? productOf(*dims) : -1;
  if (facts.dtype != INT64 || length < 0 || length > kMaxRank) {
    facts.elements.reset();
  } else if (!facts.elements || std::ssize(*facts.elements) != length) {
    facts.elements.emplace();
    for (int k = 0; k < length; ++k) facts.elements->push_back({Symbol::Kind::Element, id, k});
  }
  return facts;
}

}  // namespace

void inferFacts(Graph& graph, const Node& node) {
  const Site call = {Match(&node), graph};
  const Rule rule = ruleFor(*call.call());
  if (rule == nullptr || call.size() == 0) return;

  ValueFacts facts = {.dtype = call.call()->givesBools() ? BOOL : call.input(0).dtype};
  try {
    rule(call, facts);
  } catch (const Site::Unknown&) {  // NOLINT(bugprone-empty-catch): what was found so far holds
  } catch (const Error&) {
    return;
  }

  if (call.is("dynamic_quantize_linear") && node.outputs.size() == 3) {
    graph.values[node.outputs[1]] = factsOf(Shape::scalar(FLOAT32));
    graph.values[node.outputs[2]] = factsOf(Shape::scalar(UINT8));
  }

  const std::size_t alike = call.is("chunk") ? node.outputs.size() : 1;
  for (std::size_t k = 0; k < alike && k < node.outputs.size(); ++k) {
    graph.values[node.outputs[k]] = completed(facts, node.outputs[k]);
  }
}

}  // namespace sd::engine
