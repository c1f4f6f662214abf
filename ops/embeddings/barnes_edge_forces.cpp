#include "kernels/moving/dense.h"
#include "ops/embeddings/sparse_rows.h"

namespace sd::ops {
namespace {

/// Adds the forces on the points [begin, end) to `forces`.
template <class T>
void addEdgeForces(const embeddings::SparseRows& edges, const T* weights, const T* points,
                   LongType width, T* forces, LongType begin, LongType end) {
  for (LongType n = begin; n < end; ++n) {
    const T* own = points + n * width;
    T* __restrict force = forces + n * width;

    for (LongType k = edges.starts[n]; k < edges.starts[n + 1]; ++k) {
      const T* other = points + edges.columns[k] * width;
      T denominator = 1;
      for (LongType i = 0; i < width; ++i) denominator += (own[i] - other[i]) * (own[i] - other[i]);

      const T pull = weights[k] / denominator;
      for (LongType i = 0; i < width; ++i) force[i] += pull * (own[i] - other[i]);
    }
  }
}

}  // namespace

CUSTOM_OP_IMPL(barnes_edge_forces, 4, 1, false, 0, 1) {
  const DataType type = computeType(block.input(3).dataType());
  const NDArray weights = kernels::contiguous(block.input(2), type);
  const NDArray points = kernels::contiguous(block.input(3), type);
  const embeddings::SparseRows edges(block, block.intArg(0), points.sizeAt(0));
  const LongType width = points.sizeAt(1);

  const kernels::DenseOutput forces(block.output(0), type);
  forces.array().nullify();

  const LongType edgesPerPoint = edges.starts.back() / (edges.size() + 1) + 1;
  dispatch<RealTypes>(type, [&]<class T>() {
    parallel_for(edges.size(), grainFor(edgesPerPoint * (width + 8)),
                 [&](LongType begin, LongType end) {
                   addEdgeForces(edges, weights.data<T>(), points.data<T>(), width,
                                 forces.data<T>(), begin, end);
                 });
  });
  forces.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(barnes_edge_forces) {
  for (const NDArray* list : {&block.input(0), &block.input(1)}) {
    require(list->rankOf() == 1 || list->isVector(), "rows and cols must be vectors, got shape {}",
            list->dims());
  }

  const NDArray& data = block.input(3);
  require(block.input(2).dataType() == data.dataType(),
          "values and data must have one dtype, got {} and {}", block.input(2).dataType(),
          data.dataType());
  require(data.rankOf() == 2 && block.intArg(0) <= data.sizeAt(0),
          "data must be a matrix of at least n = {} rows, got shape {}", block.intArg(0),
          data.dims());
  return block.outputShapes(data.shape());
}

DECLARE_TYPES(barnes_edge_forces) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, {ALL_INTS})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(barnes_edge_forces) {
  op.summary(
      "t-SNE's attractive force on each of the first n points: the sum of v d / (1 + |d|^2) over "
      "its edges, which have the weights v and lie in compressed sparse rows, where d is the point "
      "less its neighbour.");
  op.input("rows").input("cols").input("values").input("data").output("forces").intArg("n");
}

}  // namespace sd::ops
