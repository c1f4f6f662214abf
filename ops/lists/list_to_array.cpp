// From a list's entries to one array.
#include <numeric>

#include "kernels/moving/copy.h"
#include "ops/lists/list_inputs.h"

namespace sd::ops {
namespace {

/// The same dimensions, but for a leading axis of size 1 on either.
bool areAlike(const NDArray& a, const NDArray& b) {
  return a.lengthOf() == b.lengthOf() &&
         (a.dims() == b.dims() || a.dims().from(1) == b.dims() || a.dims() == b.dims().from(1));
}

/// The entries at `indices`, which are like `model`, along a new axis. For setupResult.
NDArray* joinEntries(const NDArrayList& list, DimSpan indices, const NDArray& model, int axis,
                     char order) {
  require(!model.isS(), "entries that are strings cannot be joined");
  require(axis <= model.rankOf(), "entries of shape {} cannot be joined along axis {}",
          model.dims(), axis);

  Dims dims = model.shape().isShapeless() ? Dims{0} : Dims(model.dims());
  dims.insert(axis, indices.size());
  NDArray joined = NDArray::uninitialized(Shape(model.dataType(), dims, order));

  parallel_for(indices.size(), grainFor(model.lengthOf()), [&](LongType begin, LongType end) {
    for (auto k = static_cast<int>(begin); k < end; ++k) {
      const NDArray& entry = list.at(lists::listIndex(indices[k]));
      require(areAlike(entry, model), "entries of the shapes {} and {} cannot be joined",
              model.dims(), entry.dims());
      kernels::copy(entry, views::pick(joined, axis, k));
    }
  });
  return new NDArray(std::move(joined));
}

const NDArray& firstEntry(const NDArrayList& list) {
  require(list.elements() > 0, "the list is empty");
  return list.at(0);
}

}  // namespace

LIST_OP_IMPL(stack_list, 1, 1, 0, 0) {
  const NDArrayList& list = *block.list(0);
  const NDArray& first = firstEntry(list);
  if (first.shape().isShapeless() && list.elements() == 1) {
    setupResult(new NDArray(Shape::vector(first.dataType(), 0)), block);
    return Status::OK;
  }

  PoolVector<LongType> all(list.elements());
  std::iota(all.begin(), all.end(), 0);
  setupResult(joinEntries(list, all, first, 0, first.ordering()), block);
  return Status::OK;
}
DECLARE_SYN(TensorArrayConcatV3, stack_list);
DECLARE_SYN(tensorarrayconcatv3, stack_list);

DESCRIBE_OP(stack_list) {
  op.summary("All entries, which must have no gap, along a new axis 0.");
  op.input("list").output("y").shaped("[entries, ...]");
}

LIST_OP_IMPL(gather_list, 2, 1, 0, -2) {
  const NDArrayList& list = *block.list(0);
  const NDArray& first = firstEntry(list);
  const PoolVector<LongType> indices = lists::vectorInput(block, 1, "indices");
  require(std::ssize(indices) == list.elements(),
          "a list of {} entries takes as many indices, got {}", list.elements(), indices.size());
  for (int k = 0; k < list.elements(); ++k) {
    require(list.isWritten(k), "the list has a gap at entry {}", k);
  }

  setupResult(joinEntries(list, indices, first, 0, 'c'), block);
  return Status::OK;
}
DECLARE_SYN(TensorArrayGatherV3, gather_list);
DECLARE_SYN(tensorarraygatherv3, gather_list);

DESCRIBE_OP(gather_list) {
  op.summary("The entries at the indices, as many as the list has, along a new axis 0.");
  op.input("list").input("indices").indices().output("y").shaped("[entries, ...]");
  op.tensorflow("TensorArrayGather").tensorflow("TensorArrayGatherV2");
  op.tensorflow("TensorArrayGatherV3");
}

LIST_OP_IMPL(pick_list, 1, 1, 0, -2) {
  const NDArrayList& list = *block.list(0);
  const DimSpan listed = block.intArgs();
  const PoolVector<LongType> indices = block.width() > 1 && lists::isVector(block.input(1))
                                           ? lists::vectorInput(block, 1, "indices")
                                           : PoolVector<LongType>(listed.begin(), listed.end());
  require(!indices.empty(), "indices are needed, as input 1 or as arguments");
  for (const LongType index : indices) {
    require(index >= 0 && index < list.elements(),
            "index {} is out of range for a list of {} entries", index, list.elements());
  }

  const NDArray& model = list.at(list.isWritten(0) ? 0 : lists::listIndex(indices[0]));
  setupResult(joinEntries(list, indices, model, list.axis(), 'c'), block);
  return Status::OK;
}

DESCRIBE_OP(pick_list) {
  op.summary("The entries at the indices, along the axis of the latest unstack_list or else 0.");
  op.input("list").optionalInput("indices").indices();
  op.output("y").shaped("an entry's, with a new axis");
  op.intArgs("listed_indices").about("in place of the input");
}

}  // namespace sd::ops
