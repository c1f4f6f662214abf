// unique, unique_with_counts and listdiff.
#include "kernels/indexing/gather.h"
#include "kernels/moving/copy.h"
#include "ops/indexing/keys.h"

namespace sd::ops {
namespace {

void writeIntegers(const PoolVector<LongType>& values, const NDArray& output) {
  if (output.isEmpty()) return;
  kernels::copy(NDArray(const_cast<LongType*>(values.data()), Shape(INT64, output.dims())), output);
}

void writeElementsAt(const NDArray& x, const PoolVector<LongType>& positions,
                     const NDArray& output) {
  kernels::gather(x, {0, x.rankOf()}, positions, output);
}

/// The distinct values of an array, in the order of their first appearance.
struct Distinct {
  explicit Distinct(const NDArray& x) {
    indexing::ValueNumbers table(x.dataType());
    numbers.reserve(x.lengthOf());
    for (const indexing::Key key : indexing::keysOf(x)) {
      const LongType number = table.insert(key);
      if (number == std::ssize(firstPositions)) firstPositions.push_back(std::ssize(numbers));
      numbers.push_back(number);
    }
  }

  void write(Context& block) const {
    writeElementsAt(block.input(0), firstPositions, block.output(0));
    writeIntegers(numbers, block.output(1));
  }

  PoolVector<LongType> firstPositions;
  PoolVector<LongType> numbers;
};

/// The positions of the elements of input 0 that equal none of input 1.
PoolVector<LongType> positionsKept(const Context& block) {
  const NDArray& x = block.input(0);
  const NDArray& remove = block.input(1);
  require(x.rankOf() == 1 && remove.rankOf() == 1,
          "x and remove must have rank 1, got shapes {} and {}", x.dims(), remove.dims());
  require(x.dataType() == remove.dataType(), "x and remove must have one dtype, got {} and {}",
          x.dataType(), remove.dataType());

  indexing::ValueNumbers removed(x.dataType());
  for (const indexing::Key key : indexing::keysOf(remove)) removed.insert(key);

  const PoolVector<indexing::Key> keys = indexing::keysOf(x);
  PoolVector<LongType> positions;
  for (LongType k = 0; k < x.lengthOf(); ++k) {
    if (!removed.contains(keys[k])) positions.push_back(k);
  }
  require(!positions.empty(), "no element of x is left");
  return positions;
}

void allowValuesAndIntegers(OpDescriptor* op, TypeSet types) {
  op->setAllowedInputTypes(types)->setAllowedOutputTypes({ALL_INTS});
  op->setAllowedOutputTypes(0, types);
}

}  // namespace

CUSTOM_OP_IMPL(unique, 1, 2, false, 0, 0) {
  Distinct(block.input(0)).write(block);
  return Status::OK;
}

DECLARE_SHAPE_FN(unique) {
  const NDArray& x = block.input(0);
  const LongType count = std::ssize(Distinct(x).firstPositions);
  return block.outputShapes(
      count == 0 ? Shape::shapeless(x.dataType()) : Shape::vector(x.dataType(), count),
      Shape::vector(INT64, x.lengthOf()));
}

DECLARE_TYPES(unique) {
  allowValuesAndIntegers(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(unique) {
  op.summary(
      "The distinct values of x in the order of their first appearance, and each element's index "
      "among them.");
  op.input("x").output("values").output("indices").tensorflow("Unique");
}

CUSTOM_OP_IMPL(unique_with_counts, 1, 3, false, 0, 0) {
  const Distinct distinct(block.input(0));
  PoolVector<LongType> counts(distinct.firstPositions.size());
  for (const LongType number : distinct.numbers) ++counts[number];

  distinct.write(block);
  writeIntegers(counts, block.output(2));
  return Status::OK;
}

DECLARE_SHAPE_FN(unique_with_counts) {
  const NDArray& x = block.input(0);
  const LongType count = std::ssize(Distinct(x).firstPositions);
  return block.outputShapes(Shape::vector(x.dataType(), count), Shape::vector(INT64, x.lengthOf()),
                            Shape::vector(INT64, count));
}

DECLARE_TYPES(unique_with_counts) {
  allowValuesAndIntegers(getOpDescriptor(), {ALL_NUMBERS});
}

DESCRIBE_OP(unique_with_counts) {
  op.summary("As unique, and also how often each value occurs.");
  op.input("x").output("values").output("indices").output("counts").tensorflow("UniqueWithCounts");
}

CUSTOM_OP_IMPL(listdiff, 2, 2, false, 0, 0) {
  const PoolVector<LongType> positions = positionsKept(block);
  writeElementsAt(block.input(0), positions, block.output(0));
  writeIntegers(positions, block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(listdiff) {
  const LongType count = std::ssize(positionsKept(block));
  return block.outputShapes(Shape::vector(block.input(0).dataType(), count),
                            Shape::vector(INT64, count));
}

DECLARE_TYPES(listdiff) {
  allowValuesAndIntegers(getOpDescriptor(), {ALL_NUMBERS});
}

DESCRIBE_OP(listdiff) {
  op.summary("The elements of x that equal no element of remove, in order, and their positions.");
  op.input("x").input("remove").output("values").output("positions").tensorflow("ListDiff");
}

}  // namespace sd::ops
