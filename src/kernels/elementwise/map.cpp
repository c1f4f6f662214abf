#include "kernels/elementwise/map.h"

#include <algorithm>

#include "kernels/elementwise/bound_formula.h"
#include "kernels/elementwise/staging.h"

namespace sd::kernels {
namespace {

// Elements in a tile: those of all operands together stay in the L1 cache.
constexpr LongType kTile = 1024;

// Shorter rows that end in a partial step are gathered several to a tile.
constexpr LongType kShortRow = 96;

// The rows whose ends are still in cache when their turn comes.
constexpr LongType kBandRows = 64;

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
  unsigned repeated = 0;
  alignas(double) std::byte scalars[kMaxOperands][sizeof(double)];
  for (int k = 0; k < inputs.size(); ++k) {
    if (isDenseLike(inputs[k], shape, type)) continue;
    if (inputs[k].lengthOf() != 1) return false;

    repeated |= 1U << k;
    convert(inputs[k].dataType(), inputs[k].checkedBytes(), type, scalars[k], 1);
  }

  constexpr LongType kShare = simd::kVectorBytes;
  const LongType length = shape.length();
  const int outputWidth = elementSize(formula.outputType());

  const auto mapShares = [&](LongType begin, LongType end) {
    const LongType start = begin * kShare;
    const std::byte* in[kMaxOperands];
    std::byte* out[kMaxOperands];
    for (int k = 0; k < inputs.size(); ++k) {
      const bool isRepeated = ((repeated >> k) & 1U) != 0;
      in[k] = isRepeated ? scalars[k] : inputs[k].checkedBytes() + start * inputWidth;
    }
    for (int k = 0; k < outputs.size(); ++k) out[k] = outputs[k].bytes() + start * outputWidth;

    formula.run(in, repeated, out, std::min(end * kShare, length) - start);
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
    const LongType columns = block_.columns;
    const LongType whole = formula_.wholeSteps(columns);
    if (isTransposing || !hasDenseRows() || (whole < columns && columns < kShortRow)) {
      const bool isGathered = isTransposing || columns < kShortRow;
      return runInTiles(0, 0, {block_.rows, columns}, isGathered);
    }

    for (LongType top = 0; top < block_.rows; top += kBandRows) {
      const LongType rows = std::min(kBandRows, block_.rows - top);
      runInPlace(top, {rows, whole});
      if (whole < columns) runInTiles(top, whole, {rows, columns - whole}, true);
    }
  }

 private:
  bool isRepeatedInput(int operand) const {
    return operand >= formula_.outputs() && block_.columnStrides[operand] == 0;
  }

  bool hasDenseRows() const {
    for (int k = 0; k < operands_.size(); ++k) {
      const DataType type = k < formula_.outputs() ? formula_.outputType() : formula_.inputType();
      if (!isRepeatedInput(k) && !Staging::isDense(plane(k, 0, 0), {1, block_.columns}, type))
        return false;
    }
    return true;
  }

  void runInPlace(LongType top, Extent extent) {
    const int outputs = formula_.outputs();
    const DataType type = formula_.inputType();
    std::byte* out[kMaxOperands];
    for (int k = 0; k < outputs; ++k) out[k] = plane(k, top, 0).data;

    const std::byte* in[kMaxOperands];
    LongType strides[kMaxOperands];
    unsigned repeated = 0;
    for (int k = 0; k < formula_.inputs(); ++k) {
      const Plane source = plane(outputs + k, top, 0);
      if (isRepeatedInput(outputs + k)) repeated |= 1U << k;

      // Only a repeated input can be of another type.
      const bool converts = source.type != type;
      in[k] = converts ? staging_.dense(k, source, {extent.rows, 1}, type) : source.data;
      strides[k] = converts ? elementSize(type) : source.rowStride;
    }
    formula_.runRows(in, repeated, out, extent.columns, {extent.rows, strides, block_.rowStrides});
  }

  /// A tile holds as many rows as fit if they are gathered, and else a part of one.
  void runInTiles(LongType top, LongType left, Extent extent, bool isGathered) {
    const LongType width = std::min(extent.columns, kTile);
    const LongType height = isGathered ? kTile / width : 1;

    for (LongType row = 0; row < extent.rows; row += height) {
      for (LongType column = 0; column < extent.columns; column += width) {
        runTile(top + row, left + column,
                {std::min(height, extent.rows - row), std::min(width, extent.columns - column)});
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
