#include <algorithm>

#include "kernels/indexing/gather.h"
#include "kernels/indexing/scatter.h"
#include "kernels/moving/dense.h"
#include "ops/common/dtype_rules.h"
#include "ops/indexing/indexed_slices.h"

namespace sd::ops {
namespace {

/// The inputs: index arrays, and then as many data arrays.
class Stitching {
 public:
  explicit Stitching(std::span<const NDArray* const> arrays) : arrays_(arrays) {
    require(!arrays.empty() && arrays.size() % 2 == 0,
            "it needs index arrays and as many data arrays, got {} in all", arrays.size());

    for (int k = 0; k < count(); ++k) {
      require(isInteger(indices(k).dataType()), "indices must be integers, got {} for input {}",
              indices(k).dataType(), k);
      if (indices(k).isEmpty() && data(k).isEmpty()) continue;

      require(!indices(k).shape().isShapeless(), "data array {} has no indices", k);
      Dims dims = indices(k).dims();
      dims.append(sliceDims());
      requireDims("a data array", data(k), dims);
    }
  }

  int count() const { return static_cast<int>(arrays_.size() / 2); }
  const NDArray& indices(int k) const { return *arrays_[k]; }
  const NDArray& data(int k) const { return *arrays_[count() + k]; }

  Shape result() const {
    LongType largest = 0;
    for (int k = 0; k < count(); ++k) {
      for (const LongType index : kernels::readIntegers(indices(k))) {
        require(index >= 0, "an index cannot be negative, got {}", index);
        largest = std::max(largest, index);
      }
    }

    Dims dims = sliceDims();
    dims.insert(0, checkedSum(largest, 1));
    return {data(0).dataType(), dims, indices(0).ordering()};
  }

 private:
  DimSpan sliceDims() const { return data(0).dims().from(indices(0).rankOf()); }

  std::span<const NDArray* const> arrays_;
};

Stitching stitchingBeforeGradient(const Context& block) {
  return Stitching(block.inputs().first(block.width() - 1));
}

}  // namespace

CUSTOM_OP_IMPL(dynamic_stitch, 2, 1, false, 0, 0) {
  const Stitching parts(block.inputs());
  const kernels::DenseOutput y(block.output(0), block.output(0).dataType());
  y.array().nullify();
  for (int k = 0; k < parts.count(); ++k) {
    const PoolVector<LongType> indices = kernels::readIntegers(parts.indices(k));
    kernels::scatterInto({kernels::Combine::Assign, {}, indices, parts.data(k)}, y.array());
  }
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(dynamic_stitch) {
  return block.outputShapes(Stitching(block.inputs()).result());
}

DECLARE_TYPES(dynamic_stitch) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(dynamic_stitch) {
  op.summary(
      "Puts the slices of several data arrays at the rows that as many index arrays name. The "
      "last slice for a row wins, and a row without one is 0.");
  op.inputs("indices_then_data").operand();
  op.operandsWhere([](const Context& block, int input) { return input >= block.width() / 2; });
  op.output("y").shaped("the largest index + 1, then a slice").typed("like the data");
  op.gradient("dynamic_stitch_bp").tensorflow("DynamicStitch").tensorflow("ParallelDynamicStitch");
}

CUSTOM_OP_IMPL(dynamic_stitch_bp, 3, -1, false, 0, 0) {
  const Stitching parts = stitchingBeforeGradient(block);
  const NDArray grad = kernels::contiguous(*block.inputs().back());

  // Going backwards, a row's gradient is for the first slice that names it; the others get 0.
  PoolVector<char> isTaken(grad.isEmpty() ? 0 : grad.sizeAt(0));
  for (int k = parts.count() - 1; k >= 0; --k) {
    block.output(k).nullify();
    const NDArray& gradData = block.output(parts.count() + k);
    if (gradData.isEmpty()) continue;

    const PoolVector<LongType> indices = kernels::readIntegers(parts.indices(k));
    PoolVector<LongType> rows;
    PoolVector<LongType> winners;
    for (LongType p = std::ssize(indices) - 1; p >= 0; --p) {
      if (std::exchange(isTaken[indices[p]], 1) != 0) continue;
      rows.push_back(indices[p]);
      winners.push_back(p);
    }
    indexing::sumAtIndices(kernels::gathered(grad, {}, rows, grad.dataType()),
                           {0, parts.indices(k).rankOf()}, winners, gradData);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(dynamic_stitch_bp) {
  indexing::requireGradientShape("grad", *block.inputs().back(),
                                 stitchingBeforeGradient(block).result());

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k + 1 < block.width(); ++k) shapes->borrow(block.input(k).shape());
  return shapes;
}

DECLARE_TYPES(dynamic_stitch_bp) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(dynamic_stitch_bp) {
  op.summary(
      "The gradients of dynamic_stitch: zeros for each index array, then those of the data.");
  op.inputs("indices_then_data").input("grad").outputs("grad_indices_then_data");
}

}  // namespace sd::ops
