#include "kernels/elementwise/map.h"

#include <algorithm>

#include "kernels/elementwise/bound_formula.h"
#include "kernels/elementwise/staging.h"

namespace sd::kernels {
namespace {

// Elements in a tile: those of all operands together stay in the L1 cache.
constexpr LongType kTile = 1024;

// Shorter rows are gathered several to a tile, since a call for each would cost more than a copy.
constexpr LongType kShortRow = 96;

/// The inputs that have one value all along a run, in the form that a MapLoop takes.
struct RepeatedInputs {
  void set(int input, const std::byte* element, DataType from, DataType to) {
    alignas(double) std::byte converted[sizeof(double)];
    if (from != to) convert(from, element, to, converted, 1);
    splat(from != to ? converted : element, elementSize(to), vectors[input]);
    bits |= 1U << input;
  }

  bool has(int input) const { return ((bits >> input) & 1U) != 0; }

  alignas(simd::kVectorBytes) std::byte vectors[kMaxOperands][simd::kVectorBytes];
  unsigned bits = 0;
};

/// Whether `array` has `type`, and fills its memory in the same order as an array of `model`.
bool isDenseLike(const NDArray& array, const Shape& model, DataType type) {
  const Shape& own = array.shape();
  const bool isDense = model.isContiguous() ? own.isContiguous()
                                            : own.order() == 'f' && own.elementWiseStride() == 1;
  return isDense && own.dataType() == type && own.hasSameDims(model);
}

/// The common case, without the iterator's set-up: arrays that are dense in one order, and inputs
/// of a single element. Returns false, having done nothing, for any other.
bool tryMapDense(const BoundFormula& formula, Operands inputs, Operands outputs, LongType grain) {
  const Shape& shape = outputs[0].shape();
  for (int k = 0; k < outputs.size(); ++k) {
    if (!isDenseLike(outputs[k], shape, formula.outputType())) return false;
  }

  const DataType type = formula.inputType();
  const int inputWidth = elementSize(type);
  RepeatedInputs repeated;
  for (int k = 0; k < inputs.size(); ++k) {
    if (isDenseLike(inputs[k], shape, type)) continue;
    if (inputs[k].lengthOf() != 1) return false;

    repeated.set(k, inputs[k].checkedBytes(), inputs[k].dataType(), type);
  }

  constexpr LongType kShare = simd::kVectorBytes;
  const LongType length = shape.length();
  const int outputWidth = elementSize(formula.outputType());

  const auto mapShares = [&](LongType begin, LongType end) {
    const LongType start = begin * kShare;
    const std::byte* in[kMaxOperands];
    std::byte* out[kMaxOperands];
    for (int k = 0; k < inputs.size(); ++k) {
      in[k] = repeated.has(k) ? repeated.vectors[k] : inputs[k].checkedBytes() + start * inputWidth;
    }
    for (int k = 0; k < outputs.size(); ++k) out[k] = outputs[k].bytes() + start * outputWidth;

    formula.run(in, repeated.bits, out, std::min(end * kShare, length) - start);
  };
  parallel_for(divideRoundingUp(length, kShare), divideRoundingUp(grain, kShare), mapShares);
  return true;
}

/// Runs a formula over one block of an iterator whose operands are the outputs and then the inputs.
class BlockMapper {
 public:
  BlockMapper(const BoundFormula& formula, Operands operands, const Block& block)
      : formula_(formula), operands_(operands), block_(block), staging_(operands.size(), kTile) {}

  void run(bool isTransposing) {
    const bool byRow = block_.columns >= kShortRow && !isTransposing;
    if (byRow && rowsNeedNoTile()) return runRowsInPlace();

    const LongType width = std::min(block_.columns, kTile);
    const LongType height = byRow ? 1 : kTile / width;

    for (LongType row = 0; row < block_.rows; row += height) {
      for (LongType column = 0; column < block_.columns; column += width) {
        runTile(row, column,
                {std::min(height, block_.rows - row), std::min(width, block_.columns - column)});
      }
    }
  }

 private:
  bool rowsNeedNoTile() const {
    for (int k = 0; k < operands_.size(); ++k) {
      const bool isOutput = k < formula_.outputs();
      const DataType type = isOutput ? formula_.outputType() : formula_.inputType();
      const bool isConstant = !isOutput && block_.columnStrides[k] == 0;
      if (!isConstant && !Staging::isDense(plane(k, 0, 0), {1, block_.columns}, type)) return false;
    }
    return true;
  }

  /// A row may take under 100 ns, so all that can be is done outside the loop over rows.
  void runRowsInPlace() const {
    // Reading a vector that was just written in pieces waits for every earlier store, those of the
    // last row too. So the repeated inputs of many rows are made at once.
    constexpr LongType kBatch = 32;
    RepeatedInputs repeated[kBatch];
    std::byte* data[kMaxOperands];
    LongType steps[kMaxOperands];
    const int outputs = formula_.outputs();
    const int operands = operands_.size();

    for (LongType first = 0; first < block_.rows; first += kBatch) {
      const LongType rows = std::min(kBatch, block_.rows - first);
      for (int k = 0; k < operands; ++k) {
        steps[k] = block_.rowStrides[k];
        data[k] = block_.data[k] + first * steps[k];
        if (k < outputs || block_.columnStrides[k] != 0) continue;

        const DataType type = operands_[k].dataType();
        for (LongType row = 0; row < rows; ++row) {
          repeated[row].set(k - outputs, data[k] + row * steps[k], type, formula_.inputType());
        }
        data[k] = repeated[0].vectors[k - outputs];
        steps[k] = sizeof(RepeatedInputs);
      }

      for (LongType row = 1;; ++row) {
        formula_.run(data + outputs, repeated[0].bits, data, block_.columns);
        if (row == rows) break;
        for (int k = 0; k < operands; ++k) data[k] += steps[k];
      }
    }
  }

  Plane plane(int operand, LongType row, LongType column) const {
    return planeOf(block_, operand, operands_[operand].dataType()).from(row, column);
  }

  void runTile(LongType row, LongType column, Extent extent) {
    const int outputs = formula_.outputs();
    const DataType outputType = formula_.outputType();

    const std::byte* in[kMaxOperands];
    unsigned repeated = 0;
    for (int k = 0; k < formula_.inputs(); ++k) {
      const Plane source = plane(outputs + k, row, column);
      in[k] = staging_.input(k, source, extent, formula_.inputType(), repeated);
    }

    std::byte* out[kMaxOperands];
    for (int k = 0; k < outputs; ++k) {
      const Plane target = plane(k, row, column);
      out[k] = Staging::isDense(target, extent, outputType) ? target.data
                                                            : staging_.tile(formula_.inputs() + k);
    }

    formula_.run(in, repeated, out, extent.rows * extent.columns);

    for (int k = 0; k < outputs; ++k) {
      const Plane target = plane(k, row, column);
      if (out[k] != target.data) convert(densePlane(out[k], outputType, extent), target, extent);
    }
  }

  const BoundFormula& formula_;
  Operands operands_;
  const Block& block_;
  Staging staging_;
};

void mapStrided(const BoundFormula& formula, Operands inputs, Operands outputs, LongType grain) {
  Operands::Entry entries[kMaxOperands];
  for (int k = 0; k < outputs.size(); ++k) {
    require(outputs[k].isSameShape(outputs[0]), "the outputs' shapes {} and {} must be equal",
            outputs[0].dims(), outputs[k].dims());
    entries[k] = outputs[k];
  }
  for (int k = 0; k < inputs.size(); ++k) entries[outputs.size() + k] = inputs[k];

  const Operands operands(entries, outputs.size() + inputs.size());
  const Iterator iterator(operands);
  iterator.forEachBlock(
      [&](const Block& block) {
        BlockMapper(formula, operands, block).run(iterator.isTransposing());
      },
      grain);
}

}  // namespace

void map(const MapKernel& kernel, Operands inputs, Operands outputs, Constants constants,
         DataType type) {
  const BoundFormula formula(kernel, type != INHERIT ? type : inputs[0].dataType(), constants);
  require(inputs.size() == formula.inputs() && outputs.size() == formula.outputs(),
          "the formula takes {} inputs and {} outputs, got {} and {}", formula.inputs(),
          formula.outputs(), inputs.size(), outputs.size());

  const LongType grain = grainFor(kernel.signature.cost);
  if (!tryMapDense(formula, inputs, outputs, grain)) mapStrided(formula, inputs, outputs, grain);
}

NDArray mapped(const MapKernel& kernel, Operands inputs, Constants constants, DataType type) {
  const DataType chosen = computeType(type != INHERIT ? type : inputs[0].dataType());
  NDArray result = NDArray::uninitialized(
      inputs[0].shape().dense(kernel.loops.current()->yieldsBool ? BOOL : chosen));
  map(kernel, inputs, {result}, constants, chosen);
  return result;
}

}  // namespace sd::kernels
