// From one array to a list's entries. Each op fills input 0, or without it a new list.
#include <memory>

#include "ops/lists/list_inputs.h"

namespace sd::ops {
namespace {

/// An empty array may have any number of slices, and each entry takes memory.
constexpr LongType kMostSlices = 1 << 24;

/// The list to fill, which comes before the op's other inputs if it is given.
class Destination {
 public:
  Destination(const Context& block, int otherInputs) {
    if (block.width() <= otherInputs) made_ = std::make_unique<NDArrayList>();
    list_ = made_ ? made_.get() : block.list(0);
  }

  NDArrayList* operator->() const { return list_; }
  bool isNew() const { return made_ != nullptr; }
  int firstOtherInput() const { return isNew() ? 0 : 1; }

  /// A new list, for setupResultList.
  NDArrayList* release() { return made_.release(); }

 private:
  std::unique_ptr<NDArrayList> made_;
  NDArrayList* list_;
};

const NDArray& arrayToCut(const Context& block, int position) {
  const NDArray& array = lists::arrayInput(block, position);
  require(array.rankOf() > 0, "array cannot be a scalar");
  require(!array.isS(), "an array of strings cannot be cut");
  return array;
}

OpDescription& describeNewList(OpDescription& op) {
  return op.optionalOutput("new_list").shaped("a list, unless one was given").typed("like array");
}

}  // namespace

LIST_OP_IMPL(unstack_list, 1, 1, 0, 0) {
  Destination list(block, 1);
  const NDArray& array = arrayToCut(block, list.firstOtherInput());
  const int axis = normalizeAxis(block.intArg(0), array.rankOf());
  const LongType count = array.sizeAt(axis);
  require(count <= kMostSlices, "there can be at most {} slices, got {}", kMostSlices, count);

  // The slices are alike, so only the first can be refused.
  for (int k = 0; k < count; ++k) list->store(k, views::pick(array, axis, k).dup());
  list->setAxis(axis);

  if (list.isNew()) setupResultList(list.release(), block);
  return Status::OK;
}

DESCRIBE_OP(unstack_list) {
  op.summary("Writes slice k of array along the axis to entry k of the list, or of a new one.");
  describeNewList(op.optionalInput("list").input("array")).intArg("axis");
}

LIST_OP_IMPL(scatter_list, 1, 1, 0, -2) {
  Destination list(block, 2);
  const PoolVector<LongType> indices = lists::vectorInput(block, list.firstOtherInput(), "indices");
  const NDArray& array = arrayToCut(block, list.firstOtherInput() + 1);
  const LongType count = array.sizeAt(0);
  require(std::ssize(indices) == count, "an array of shape {} takes {} indices, got {}",
          array.dims(), count, indices.size());
  for (const LongType index : indices) {
    require(lists::listIndex(index) < count, "an index must be below {}, got {}", count, index);
  }

  for (LongType k = 0; k < count; ++k) {
    list->store(lists::listIndex(indices[k]), views::pick(array, 0, k).dup());
  }

  if (list.isNew()) setupResultList(list.release(), block);
  return Status::OK;
}
DECLARE_SYN(TensorArrayScatterV3, scatter_list);
DECLARE_SYN(tensorarrayscatterv3, scatter_list);

DESCRIBE_OP(scatter_list) {
  op.summary("Writes array[k] to entry indices[k] of the list, or of a new one.");
  describeNewList(op.optionalInput("list").input("indices").indices().input("array"));
  op.tensorflow("TensorArrayScatter").tensorflow("TensorArrayScatterV2");
  op.tensorflow("TensorArrayScatterV3");
}

LIST_OP_IMPL(split_list, 2, 1, 0, -2) {
  Destination list(block, 2);
  const NDArray& array = arrayToCut(block, list.firstOtherInput());
  const PoolVector<LongType> sizes = lists::vectorInput(block, list.firstOtherInput() + 1, "sizes");

  LongType rowsLeft = array.sizeAt(0);
  for (const LongType size : sizes) {
    require(size > 0, "sizes must be positive, got {}", size);
    require(size <= rowsLeft, "sizes add up to more than the {} rows", array.sizeAt(0));
    rowsLeft -= size;
  }

  list->setElementShape(Shape(array.dataType(), array.dims().from(1)));
  LongType start = 0;
  for (int k = 0; k < std::ssize(sizes); ++k) {
    const NDArray piece =
        sizes[k] == 1 ? views::pick(array, 0, start) : views::slice(array, 0, start, sizes[k]);
    list->store(k, piece.dup());
    start += sizes[k];
  }

  if (list.isNew()) setupResultList(list.release(), block);
  return Status::OK;
}
DECLARE_SYN(TensorArraySplitV3, split_list);
DECLARE_SYN(tensorarraysplitv3, split_list);

DESCRIBE_OP(split_list) {
  op.summary(
      "Writes the next sizes[k] rows of array to entry k of the list, or of a new one. A piece of "
      "one row loses axis 0.");
  describeNewList(op.optionalInput("list").input("array").input("sizes").indices());
  op.tensorflow("TensorArraySplit").tensorflow("TensorArraySplitV2");
  op.tensorflow("TensorArraySplitV3");
}

}  // namespace sd::ops
