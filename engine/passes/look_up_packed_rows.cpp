// Language models embed their tokens with the matrix that gives their logits.
#include "engine/passes/passes.h"
#include "engine/passes/rewriter.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::engine {
namespace {

/// take along axis 0, of the indices that are its input.
class Lookup final : public Instruction {
 public:
  explicit Lookup(std::shared_ptr<const Constant> table) : table_(std::move(table)) {}

  std::string_view name() const override { return "packed_lookup"; }

  void run(Operands operands, Session& /*session*/) const override {
    const NDArray& given = operands.inputs[0].tensor();
    require(given.isZ(), "the indices must be integers, got {}", given.dataType());

    const Shape& table = table_->shape();
    const LongType size = table.dims()[0];
    const PoolVector<LongType> indices = kernels::readIntegers(given);
    for (const LongType index : indices) {
      require(index >= -size && index < size, "index {} is out of range for axis 0 of shape {}",
              index, table.dims());
    }

    Dims dims = table.dims();
    dims[0] = std::ssize(indices);
    const NDArray rows = NDArray::uninitialized(Shape(table.dataType(), dims));
    parallel_for(dims[0], grainFor(table.length() / size * kCostOfUnpacking),
                 [&](LongType begin, LongType end) {
                   for (LongType k = begin; k < end; ++k) {
                     const LongType index = indices[k] < 0 ? indices[k] + size : indices[k];
                     kernels::copy(table_->rows(index, 1), views::slice(rows, 0, k, 1));
                   }
                 });

    dims = given.dims();
    dims.append(table.dims().from(1));
    operands.outputs[0] = rows.view(Shape(table.dataType(), dims));
  }

 private:
  static constexpr LongType kCostOfUnpacking = 16;

  std::shared_ptr<const Constant> table_;
};

ValueId lookUp(Rewriter& graph, Match node) {
  const Constant* table = graph.constantOf(node[0]);
  if (!node.is("take", 2) || node.intArg(0, 0) != 0 || table == nullptr || !table->isPacked()) {
    return kAbsent;
  }
  return graph.add(std::make_shared<Lookup>(graph.facts(node[0]).constant), {node[1]});
}

}  // namespace

void lookUpPackedRows(Graph& graph) {
  Rewriter::apply(graph, {&lookUp});
}

}  // namespace sd::engine
