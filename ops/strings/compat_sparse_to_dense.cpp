#include "kernels/indexing/scatter.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

void spreadStrings(const NDArray& values, kernels::Indices positions, const NDArray* fallback,
                   const NDArray& y) {
  std::optional<strings::Reader> filler;
  if (fallback != nullptr) filler.emplace(*fallback);
  PoolVector<std::string_view> texts(y.lengthOf(), filler ? filler->texts()[0] : "");

  const strings::Reader given(values);
  for (std::size_t k = 0; k < positions.size(); ++k) texts[positions[k]] = given.texts()[k];
  strings::write(texts, y);
}

void spreadNumbers(const NDArray& values, kernels::Indices positions, const NDArray* fallback,
                   const NDArray& y) {
  if (y.isEmpty()) return;

  y.assign(fallback != nullptr ? fallback->view() : NDArray::scalar(0));
  kernels::scatterInto({kernels::Combine::Assign, {0, y.rankOf()}, positions, values}, y);
}

}  // namespace

CUSTOM_OP_IMPL(compat_sparse_to_dense, 4, 1, false, 0, 0) {
  const NDArray& values = block.input(2);
  const NDArray& y = block.output(0);
  require(y.isS() == values.isS(), "values of {} cannot be written as {}", values.dataType(),
          y.dataType());

  const NDArray coordinates = kernels::contiguous(block.input(0), INT64)
                                  .view(Shape(INT64, {values.lengthOf(), y.rankOf()}));
  const PoolVector<LongType> positions = kernels::checkedCoordinates(coordinates, y.dims());
  const auto spread = y.isS() ? spreadStrings : spreadNumbers;
  spread(values, positions, block.optionalInput(3), y);
  return Status::OK;
}

DECLARE_SHAPE_FN(compat_sparse_to_dense) {
  const NDArray& values = block.input(2);
  const Shape dense(values.dataType(), kernels::readDims(block.input(1)));
  require(block.input(0).lengthOf() == checkedProduct(values.lengthOf(), dense.rank()),
          "indices must have {} coordinates for each of {} values, got shape {}", dense.rank(),
          values.lengthOf(), block.input(0).dims());

  if (const NDArray* fallback = block.optionalInput(3)) {
    require(fallback->shape().isScalarLike() && fallback->dataType() == values.dataType(),
            "default_value must be a scalar of {}, got {} of shape {}", values.dataType(),
            fallback->dataType(), fallback->dims());
  }
  return block.outputShapes(dense);
}

DECLARE_TYPES(compat_sparse_to_dense) {
  const TypeSet any = {ALL_NUMBERS_AND_BOOL, ALL_STRINGS};
  getOpDescriptor()->setAllowedInputTypes(any)->setAllowedOutputTypes(any);
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_INTS})->setAllowedInputTypes(1, {ALL_INTS});
}

DESCRIBE_OP(compat_sparse_to_dense) {
  op.summary(
      "An array of the given shape with each value at its group of coordinates in indices, and "
      "elsewhere default_value, 0 or the empty string. Of values for one place the last wins.");
  op.input("indices").indices().input("shape").indices().input("values").optionalInput(
      "default_value");
  op.output("y").shaped("by shape").typed("like values").tensorflow("SparseToDense");
}

}  // namespace sd::ops
