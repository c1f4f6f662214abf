#include <algorithm>

#include "ops/common/checks.h"
#include "ops/common/dtype_rules.h"
#include "ops/nn/heads.h"

namespace sd::ops {
namespace {

class CacheExtension {
 public:
  explicit CacheExtension(const Context& block)
      : cache_(block.input(0)), rows_(block.input(1)), starts_(block.input(2)) {
    requireRank("cache", cache_, 4);
    requireRank("rows", rows_, 4);
    require(rows_.dims().first(2) == cache_.dims().first(2) && rows_.sizeAt(3) == cache_.sizeAt(3),
            "rows of shape {} may differ only in time from cache of shape {}", rows_.dims(),
            cache_.dims());
    requireTypeLike("rows", rows_, "cache", cache_);
    requirePerExample("starts", starts_, cache_.sizeAt(0));

    const NDArray& length = block.input(3);
    require(length.lengthOf() == 1, "length must be one number, got shape {}", length.dims());
    length_ = std::max(length.e<LongType>(0), cache_.sizeAt(2));
    require(length_ - cache_.sizeAt(2) <= rows_.sizeAt(2),
            "a cache of {} rows cannot grow to {} with {} new ones", cache_.sizeAt(2), length_,
            rows_.sizeAt(2));
  }

  Shape outputShape() const {
    Dims dims = cache_.dims();
    dims[2] = length_;
    return {cache_.dataType(), dims};
  }

  void apply(const NDArray& y) const {
    if (y.isEmpty()) return;

    const LongType added = rows_.sizeAt(2);
    forEachExample([&](LongType example, LongType start) {
      span(y, example, 0, start).assign(span(cache_, example, 0, start));
      span(y, example, start, added).assign(span(rows_, example, 0, added));
      span(y, example, start + added, length_ - start - added).nullify();
    });
  }

  void differentiate(const NDArray& g, const NDArray& dCache, const NDArray& dRows) const {
    dCache.nullify();
    dRows.nullify();
    if (g.isEmpty()) return;

    const LongType added = rows_.sizeAt(2);
    forEachExample([&](LongType example, LongType start) {
      span(dCache, example, 0, start).assign(span(g, example, 0, start));
      span(dRows, example, 0, added).assign(span(g, example, start, added));
    });
  }

 private:
  static NDArray span(const NDArray& array, LongType example, LongType first, LongType count) {
    return views::slice(views::pick(array, 0, example), 1, first, count);
  }

  void forEachExample(FunctionRef<void(LongType, LongType)> body) const {
    const PoolVector<LongType> starts =
        kernels::readIntegers(views::broadcast(starts_, {cache_.sizeAt(0)}));
    const LongType latest = std::min(cache_.sizeAt(2), length_ - rows_.sizeAt(2));

    for (LongType example = 0; example < std::ssize(starts); ++example) {
      require(starts[example] >= 0 && starts[example] <= latest,
              "{} rows cannot start at {} in a cache that has {} rows and will have {}",
              rows_.sizeAt(2), starts[example], cache_.sizeAt(2), length_);
      body(example, starts[example]);
    }
  }

  const NDArray& cache_;
  const NDArray& rows_;
  const NDArray& starts_;
  LongType length_;
};

OpDescription& describeCacheExtension(OpDescription& op) {
  op.input("cache").shaped("[B, H, P, D]").input("rows").shaped("[B, H, T, D]");
  op.input("starts").indices().shaped("[] or [B]");
  return op.input("length").indices().about("how many rows y has, unless the cache has more");
}

void allowCacheTypes(OpDescriptor* op) {
  allowFloats(op);
  op->setAllowedInputTypes(2, {ALL_INDICES})->setAllowedInputTypes(3, {ALL_INDICES});
}

}  // namespace

CUSTOM_OP_IMPL(extend_cache, 4, 1, false, 0, 0) {
  CacheExtension(block).apply(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(extend_cache) {
  return block.outputShapes(CacheExtension(block).outputShape());
}

DECLARE_TYPES(extend_cache) {
  allowCacheTypes(getOpDescriptor());
}

DESCRIBE_OP(extend_cache) {
  op.summary(
      "Each example's cached keys or values up to its start, then its new rows, then zeros.");
  describeCacheExtension(op).output("y").shaped("[B, H, max(P, length), D]");
  op.gradient("extend_cache_bp");
}

CUSTOM_OP_IMPL(extend_cache_bp, 5, 2, false, 0, 0) {
  CacheExtension(block).differentiate(block.input(4), block.output(0), block.output(1));
  return Status::OK;
}

DECLARE_SHAPE_FN(extend_cache_bp) {
  requireDims("grad", block.input(4), CacheExtension(block).outputShape().dims());
  return block.outputShapes(block.input(0).shape(), block.input(1).shape());
}

DECLARE_TYPES(extend_cache_bp) {
  allowCacheTypes(getOpDescriptor());
}

DESCRIBE_OP(extend_cache_bp) {
  op.summary("The gradients of extend_cache.");
  describeCacheExtension(op).input("grad").output("grad_cache").output("grad_rows");
}

}  // namespace sd::ops
