#include <numeric>

#include "kernels/indexing/gather.h"
#include "kernels/indexing/scatter.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ops/indexing/indexed_slices.h"

namespace sd::ops {
namespace {

constexpr LongType kMostPartitions = 1 << 16;

/// Which slices of x go to each partition.
class Partitioning {
 public:
  explicit Partitioning(const Context& block) : x_(block.input(0)) {
    const NDArray& partitions = block.input(1);
    const LongType count = block.intArg(0);
    require(count >= 1 && count <= kMostPartitions, "num_partitions must be in [1, {}], got {}",
            kMostPartitions, count);
    require(x_.dims().first(partitions.rankOf()) == partitions.dims(),
            "the shape {} of partitions must be the start of x's shape {}", partitions.dims(),
            x_.dims());
    require(!x_.shape().isShapeless() || partitions.isEmpty(),
            "x cannot be the rank-0 empty array");

    axes_ = {0, partitions.rankOf()};
    labels_ = kernels::contiguous(partitions, INT64);
    starts_.resize(count + 1);
    forEachKept([&](LongType label, LongType) { ++starts_[label + 1]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  }

  int count() const { return static_cast<int>(starts_.size()) - 1; }
  kernels::IndexedAxes axes() const { return axes_; }

  Shape shapeOf(int partition) const {
    return indexing::slicesShape(x_.shape(), axes_, Shape::vector(INT64, sizeOf(partition)));
  }

  /// Calls `visit(partition, positions)`, with the positions of its slices in ascending order.
  void forEachPartition(FunctionRef<void(int, kernels::Indices)> visit) const {
    PoolVector<LongType> positions(starts_.back());
    PoolVector<LongType> next = starts_;
    forEachKept([&](LongType label, LongType position) { positions[next[label]++] = position; });

    for (int p = 0; p < count(); ++p) {
      visit(p, kernels::Indices(positions).subspan(starts_[p], sizeOf(p)));
    }
  }

 private:
  LongType sizeOf(int partition) const { return starts_[partition + 1] - starts_[partition]; }

  template <class Visit>
  void forEachKept(const Visit& visit) const {
    const LongType* labels = labels_.data<LongType>();
    const LongType limit = count();
    for (LongType k = 0, length = labels_.lengthOf(); k < length; ++k) {
      if (labels[k] >= 0 && labels[k] < limit) visit(labels[k], k);
    }
  }

  const NDArray& x_;
  kernels::IndexedAxes axes_;
  NDArray labels_;
  PoolVector<LongType> starts_;
};

}  // namespace

CUSTOM_OP_IMPL(dynamic_partition, 2, 1, false, 0, 1) {
  const Partitioning parts(block);
  const NDArray x = kernels::contiguous(block.input(0));
  parts.forEachPartition([&](int partition, kernels::Indices positions) {
    kernels::gather(x, parts.axes(), positions, block.output(partition));
  });
  return Status::OK;
}

DECLARE_SHAPE_FN(dynamic_partition) {
  const Partitioning parts(block);
  ShapeList* shapes = block.outputShapes();
  for (int p = 0; p < parts.count(); ++p) shapes->push_back(parts.shapeOf(p));
  return shapes;
}

DECLARE_TYPES(dynamic_partition) {
  getOpDescriptor()->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL});
}

DESCRIBE_OP(dynamic_partition) {
  op.summary(
      "Deals the slices of x, in order, to the outputs that partitions names. A slice whose "
      "number is out of range is dropped.");
  op.input("x").input("partitions").indices().shaped("the leading axes of x");
  op.intArg("num_partitions");
  op.outputs("y").shaped("the number of its slices, then the other axes of x");
  op.gradient("dynamic_partition_bp").tensorflow("DynamicPartition");
}

CUSTOM_OP_IMPL(dynamic_partition_bp, 3, 2, false, 0, 1) {
  const Partitioning parts(block);
  const kernels::DenseOutput gradX(block.output(0), block.output(0).dataType());
  gradX.array().nullify();
  parts.forEachPartition([&](int partition, kernels::Indices positions) {
    kernels::scatterInto(
        {kernels::Combine::Assign, parts.axes(), positions, block.input(2 + partition)},
        gradX.array());
  });

  gradX.commit();
  kernels::copy(block.input(1), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(dynamic_partition_bp) {
  const Partitioning parts(block);
  require(block.width() == 2 + parts.count(), "{} partitions need as many gradients, got {}",
          parts.count(), block.width() - 2);
  for (int p = 0; p < parts.count(); ++p) {
    indexing::requireGradientShape("a partition's gradient", block.input(2 + p), parts.shapeOf(p));
  }
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

DECLARE_TYPES(dynamic_partition_bp) {
  indexing::allowIndexed(getOpDescriptor(), {ALL_NUMBERS_AND_BOOL}, 1);
}

DESCRIBE_OP(dynamic_partition_bp) {
  op.summary("The gradient of dynamic_partition, and a copy of partitions.");
  op.input("x").input("partitions").indices().inputs("grad_y").intArg("num_partitions");
  op.output("grad_x").output("partitions_copy").shaped("like partitions");
}

}  // namespace sd::ops
