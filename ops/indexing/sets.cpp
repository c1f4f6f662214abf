// unique, unique_with_counts and listdiff.
#include <bit>
#include <utility>

#include "kernels/indexing/gather.h"
#include "kernels/moving/copy.h"
#include "ops/common/checks.h"
#include "ops/indexing/sort_keys.h"

namespace sd::ops {
namespace {

using indexing::Key;

/// A hash table with linear probing, which numbers distinct values in the order of their first
/// appearance. Each NaN is distinct.
class ValueNumbers {
 public:
  explicit ValueNumbers(DataType type) : hasNan_(isFloat(type)), slots_(kFirstSlots) {}

  /// The value's number. A new value gets the next one.
  LongType insert(Key key) {
    if (hasNan_ && key == indexing::kNanKey) return size_++;

    Slot& slot = slots_[placeOf(key)];
    if (slot.ordinal != 0) return slot.ordinal - 1;

    slot = {key, ++size_};
    if (2 * size_ > std::ssize(slots_)) grow();
    return size_ - 1;
  }

  bool contains(Key key) const { return slots_[placeOf(key)].ordinal != 0; }

 private:
  static constexpr std::size_t kFirstSlots = 64;

  struct Slot {
    Key key;

    /// The number plus 1; 0 in a free slot.
    LongType ordinal;
  };

  /// The slot that has `key`, or the free one where it belongs.
  std::size_t placeOf(Key key) const {
    // Keys of floats differ in their high bits and those of integers in their low bits: both count.
    constexpr Key kGoldenRatio = 0x9E3779B97F4A7C15;
    Key hash = (key ^ (key >> 32U)) * kGoldenRatio;
    hash = (hash ^ (hash >> 29U)) * kGoldenRatio;

    const std::size_t last = slots_.size() - 1;
    std::size_t place = hash >> std::countl_zero(last);
    while (slots_[place].ordinal != 0 && slots_[place].key != key) place = (place + 1) & last;
    return place;
  }

  void grow() {
    const PoolVector<Slot> former =
        std::exchange(slots_, PoolVector<Slot>(std::bit_ceil<std::size_t>(3 * size_)));
    for (const Slot& slot : former) {
      if (slot.ordinal != 0) slots_[placeOf(slot.key)] = slot;
    }
  }

  bool hasNan_;
  LongType size_ = 0;
  PoolVector<Slot> slots_;
};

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
    ValueNumbers table(x.dataType());
    numbers.reserve(x.lengthOf());
    for (const Key key : indexing::keysOf(x)) {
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
  requireRank("x", x, 1);
  requireRank("remove", remove, 1);
  requireOneType(x, remove);

  ValueNumbers removed(x.dataType());
  for (const Key key : indexing::keysOf(remove)) removed.insert(key);

  const PoolVector<Key> keys = indexing::keysOf(x);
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

OpDescription& describeUnique(OpDescription& op) {
  op.input("x").output("values").shaped("[distinct]");
  op.output("indices").about("where each element of x is in values");
  return op.shaped("[elements]").typed("int64");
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
  op.summary("The distinct values of x in the order of their first appearance.");
  describeUnique(op).tensorflow("Unique");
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
  op.summary("As unique, and also how often each value occurs.").tensorflow("UniqueWithCounts");
  describeUnique(op).output("counts").shaped("[distinct]").typed("int64");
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
  op.input("x").operand().shaped("[N]").input("remove").operand().shaped("[M]");
  op.output("values").shaped("[kept]").output("positions").shaped("[kept]").typed("int64");
  op.promotes(OpFacts::Promotion::Always).tensorflow("ListDiff");
}

}  // namespace sd::ops
