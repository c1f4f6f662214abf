#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

/// A view that joins [B, Hk, repeats, T, D] into the heads of the queries, which are input 2. It
/// leaves the repeats out, since attention shares each head among as many queries anyway.
class DistinctHeads final : public Instruction {
 public:
  explicit DistinctHeads(std::shared_ptr<const Instruction> view) : view_(std::move(view)) {}

  std::string_view name() const override { return "distinct_heads"; }

  void run(Operands operands, Session& session) const override {
    const NDArray& x = operands.inputs[0].tensor();
    if (joinsRepeats(x, operands.inputs[1].tensor(), operands.inputs[2].tensor())) {
      operands.outputs[0] = views::pick(x, 2, 0);
    } else {
      view_->run({operands.inputs.first(2), operands.outputs}, session);
    }
  }

 private:
  static bool joinsRepeats(const NDArray& x, const NDArray& list, const NDArray& queries) {
    if (x.rankOf() != 5 || x.isEmpty() || x.strideAt(2) != 0 || queries.rankOf() != 4 ||
        !list.isZ() || list.dims() != DimSpan{4}) {
      return false;
    }

    const Dims joined = {x.sizeAt(0), x.sizeAt(1) * x.sizeAt(2), x.sizeAt(3), x.sizeAt(4)};
    return queries.sizeAt(1) == joined[1] && DimSpan(kernels::readDims(list)) == joined;
  }

  std::shared_ptr<const Instruction> view_;
};

ValueId dropRepeats(Rewriter& graph, Match node) {
  if (!node.is("attend") || node.size() < 3) return kAbsent;

  Ids inputs = node.node().inputs;
  for (const int k : {1, 2}) {
    const Match view = graph.made(node[k], "view", 2);
    if (!view || !graph.made(view[0], "expand")) continue;

    inputs[k] = graph.add(std::make_shared<DistinctHeads>(view.node().instruction),
                          {view[0], view[1], node[0]});
  }
  return inputs != node.node().inputs ? graph.add(node.node().instruction, inputs) : kAbsent;
}

}  // namespace

void shareHeads(Graph& graph) {
  Rewriter::apply(graph, {&dropRepeats});
}

}  // namespace sd::engine
