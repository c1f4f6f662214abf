#include "kernels/indexing/gather.h"
#include "kernels/moving/copy.h"
#include "ops/common/dtype_rules.h"
#include "ops/indexing/indexed_slices.h"

namespace sd::ops {
namespace {

/// Either the rows of one table are looked up, or several whole arrays.
struct Lookup {
  /// The inputs are the tables, the indices and `trailing` more.
  Lookup(const Context& block, int trailing) {
    const int count = block.width() - 1 - trailing;
    require(count >= 1, "it needs at least {} inputs, got {}", 2 + trailing, block.width());
    tables = block.inputs().first(count);
    indices = &block.input(count);

    const NDArray& first = *tables[0];
    if (hasOneTable()) {
      require(first.rankOf() > 0, "the table cannot be a scalar");
      requireRank("the indices of one table", *indices, 1);
      return;
    }

    require(indices->lengthOf() <= count, "{} arrays take at most as many indices, got {}", count,
            indices->lengthOf());
    for (const NDArray* table : tables) requireDims("each array", *table, first.dims());
  }

  bool hasOneTable() const { return tables.size() == 1; }

  Shape result() const {
    return indexing::slicesShape(tables[0]->shape(), {0, hasOneTable() ? 1 : 0},
                                 Shape::vector(INT64, indices->lengthOf()));
  }

  kernels::BorrowedIndices checkedIndices() const {
    if (hasOneTable()) return {*indices, tables[0]->dims(), 0};
    return {*indices, {std::ssize(tables)}, 0};
  }

  std::span<const NDArray* const> tables;
  const NDArray* indices;
};

}  // namespace

CUSTOM_OP_IMPL(embedding_lookup, 2, 1, false, 0, 1) {
  const Lookup lookup(block, 0);
  const kernels::BorrowedIndices checked = lookup.checkedIndices();
  const kernels::Indices indices = checked;
  const NDArray& y = block.output(0);

  if (lookup.hasOneTable()) {
    kernels::gather(*lookup.tables[0], {}, indices, y);
  } else {
    for (LongType k = 0; k < std::ssize(indices); ++k) {
      kernels::copy(*lookup.tables[indices[k]], views::pick(y, 0, k));
    }
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(embedding_lookup) {
  return block.outputShapes(Lookup(block, 0).result());
}

DECLARE_TYPES(embedding_lookup) {
  allowNumberTypes(getOpDescriptor());
}

DESCRIBE_OP(embedding_lookup) {
  op.summary(
      "The rows of one table at the indices; or, given several arrays of one shape, the whole "
      "arrays that the indices name.");
  op.inputs("tables").operand().input("indices").indices();
  op.operandsWhere([](const Context& block, int input) { return input < block.width() - 1; });
  op.output("y").shaped("the number of indices, then a row or a whole array");
  op.intArg("partition_mode").about("has no effect").gradient("embedding_lookup_bp");
}

CUSTOM_OP_IMPL(embedding_lookup_bp, 3, -1, false, 0, 1) {
  const Lookup lookup(block, 1);
  const kernels::BorrowedIndices checked = lookup.checkedIndices();
  const kernels::Indices indices = checked;
  const NDArray& grad = *block.inputs().back();

  if (lookup.hasOneTable()) {
    indexing::sumAtIndices(grad, {}, indices, block.output(0));
    return Status::OK;
  }

  const NDArray& first = *lookup.tables[0];
  const NDArray stacked = NDArray::uninitialized(indexing::slicesShape(
      first.shape(), {0, 0}, Shape::vector(INT64, std::ssize(lookup.tables))));
  indexing::sumAtIndices(grad, {}, indices, stacked);
  for (int k = 0; k < std::ssize(lookup.tables); ++k) {
    kernels::copy(views::pick(stacked, 0, k), block.output(k));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(embedding_lookup_bp) {
  const Lookup lookup(block, 1);
  indexing::requireGradientShape("grad", *block.inputs().back(), lookup.result());

  ShapeList* shapes = block.outputShapes();
  for (const NDArray* table : lookup.tables) shapes->borrow(table->shape());
  return shapes;
}

DECLARE_TYPES(embedding_lookup_bp) {
  allowNumberTypes(getOpDescriptor());
  getOpDescriptor()->setAllowedInputTypes(0, {ALL_FLOATS});
}

DESCRIBE_OP(embedding_lookup_bp) {
  op.summary("The gradient of embedding_lookup.");
  op.inputs("tables").input("indices").indices().input("grad").outputs("grad_tables");
  op.intArg("partition_mode").about("has no effect");
}

}  // namespace sd::ops
