// Moving whole sub-arrays. Every index is checked before anything is written.
#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>
#include <vector>

#include "abi.h"
#include "data_buffer.h"
#include "kernels/indexing/scatter.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/moving/pieces.h"
#include "ndops/dispatch.h"
#include "ndops/iterator.h"
#include "ndops/parallel.h"
#include "ndops/views.h"
#include "tads.h"

namespace sd::libnd4j {
namespace {

using Info = const LongType*;

void swapElements(const NDArray& a, const NDArray& b) {
  dispatchWidth(a.dataType(), [&]<class T>() {
    Iterator({a, b}).forEachRun([](const Run& run) {
      for (LongType i = 0; i < run.length; ++i) std::swap(run.at<T>(0, i), run.at<T>(1, i));
    });
  });
}

/// What shuffle exchanges in one array: its sub-arrays, or the elements of a vector.
class Exchanges {
 public:
  Exchanges(void* data, Info info, Info tadInfo, const LongType* tadOffsets, const int* partners)
      : array_(arrayOver(data, info, "an array to shuffle")), partners_(partners) {
    if (array_.rankOf() != 1) tads_.emplace(array_, tadInfo, tadOffsets);
  }

  LongType count() const { return tads_ ? tads_->count() : array_.lengthOf(); }

  void check() const {
    for (LongType k = 0; k < count(); ++k) {
      require(partners_[k] < count(), "index {} is out of range for shuffling {} items",
              partners_[k], count());
      if (tads_) tads_->check(k);
    }
  }

  void apply() const {
    const int width = elementSize(array_.dataType());
    const bool isDense = !tads_ || tads_->shape().isContiguous();
    const LongType bytes = tads_ ? tads_->shape().length() * width : width;
    const auto addressOf = [&](LongType k) {
      return tads_ ? tads_->addressOf(k) : array_.bytes() + k * array_.strides()[0] * width;
    };

    for (LongType k = 0; k < count(); ++k) {
      const LongType partner = partners_[k];
      if (partner < 0 || partner == k) continue;

      if (isDense) {
        std::swap_ranges(addressOf(k), addressOf(k) + bytes, addressOf(partner));
      } else {
        swapElements((*tads_)[k], (*tads_)[partner]);
      }
    }
  }

 private:
  NDArray array_;
  std::optional<Tads> tads_;
  const int* partners_;
};

}  // namespace

LIBND4J_API void pullRows(Ignored, const BufferHandle* x, Info xInfo, Ignored,
                          const BufferHandle* z, Info zInfo, Ignored, LongType count,
                          const LongType* indices, Info xTadInfo, const LongType* xOffsets,
                          Info zTadInfo, const LongType* zOffsets) {
  guarded([&] {
    const NDArray source = validArray(x, xInfo, "the source");
    const NDArray target = writableArray(z, zInfo, "the target");
    const Tads from(source, xTadInfo, xOffsets);
    const Tads to(target, zTadInfo, zOffsets);
    const LongType length = from.shape().length();
    require(to.shape().length() == length, "rows of {} elements cannot fill rows of {}", length,
            to.shape().length());
    for (LongType k = 0; k < count; ++k) {
      from.check((&checked(indices, "list of indices"))[k]);
      to.check(k);
    }

    const bool isPlainCopy = from.shape().isContiguous() && to.shape().isContiguous() &&
                             source.dataType() == target.dataType() && !source.isS();
    parallel_for(count, grainFor(length), [&](LongType begin, LongType end) {
      for (LongType k = begin; k < end; ++k) {
        if (isPlainCopy) {
          std::memmove(to.addressOf(k), from.addressOf(indices[k]), length * source.sizeOfT());
        } else {
          kernels::assign(from[indices[k]], to[k]);
        }
      }
    });
  });
}

LIBND4J_API void tear(Ignored, const BufferHandle* x, Info xInfo, Ignored, void* const* targets,
                      Info targetInfo, Info tadInfo, const LongType* offsets) {
  guarded([&] {
    const NDArray source = validArray(x, xInfo, "the source");
    const Tads pieces(source, tadInfo, offsets);
    for (LongType k = 0; k < pieces.count(); ++k) pieces.check(k);

    for (LongType k = 0; k < pieces.count(); ++k) {
      void* target = (&checked(targets, "list of targets"))[k];
      kernels::assign(pieces[k], arrayOver(target, targetInfo, "a target"));
    }
  });
}

/// For k ascending, exchanges item k with item partners[k] in every array, unless that is negative.
LIBND4J_API void shuffle(Ignored, void* const* arrays, const Info* infos, Ignored, Ignored, Ignored,
                         Ignored, Ignored, Ignored, int arrayCount, const int* partners,
                         const Info* tadInfos, const LongType* const* tadOffsets) {
  guarded([&] {
    require(arrays != nullptr && infos != nullptr && partners != nullptr && tadInfos != nullptr &&
                tadOffsets != nullptr,
            "one of shuffle's lists is null");
    const auto exchangesIn = [&](int k) {
      return Exchanges(arrays[k], infos[k], tadInfos[k], tadOffsets[k], partners);
    };

    for (int k = 0; k < arrayCount; ++k) {
      const Exchanges exchanges = exchangesIn(k);
      const LongType expected = exchangesIn(0).count();
      require(exchanges.count() == expected, "arrays of {} and {} items cannot shuffle together",
              expected, exchanges.count());
      exchanges.check();
    }
    for (int k = 0; k < arrayCount; ++k) exchangesIn(k).apply();
  });
}

LIBND4J_API void specialConcat(Ignored, int axis, int count, void* const* data, const Info* infos,
                               void* z, Info zInfo, Ignored, Ignored) {
  guarded([&] {
    require(count > 0 && data != nullptr && infos != nullptr, "there is nothing to concatenate");
    const NDArray whole = arrayOver(z, zInfo, "the result");
    const int along = normalizeAxis(axis, whole.rankOf());

    std::vector<NDArray> pieces;
    std::vector<const NDArray*> addresses;
    pieces.reserve(count);
    LongType total = 0;
    for (int k = 0; k < count; ++k) {
      const NDArray& piece = pieces.emplace_back(arrayOver(data[k], infos[k], "a piece"));
      if (piece.isEmpty()) continue;

      Dims fitting = whole.dims();
      fitting[along] = piece.rankOf() == whole.rankOf() ? piece.dims()[along] : 1;
      require(piece.dims() == DimSpan(fitting), "a piece of shape {} does not fit a result of {}",
              piece.dims(), whole.dims());
      total += fitting[along];
      addresses.push_back(&piece);
    }
    require(total == whole.dims()[along] || whole.isEmpty(),
            "the pieces have {} along axis {}, and the result has shape {}", total, along,
            whole.dims());
    kernels::join(addresses, whole, along);
  });
}

/// Nothing here says how many sub-arrays x has, so only a negative index can be refused. The JVM
/// backend calls the op scatter_update instead, which checks them all.
LIBND4J_API void scatterUpdate(Ignored, int op, int count, void* x, Info xTadInfo,
                               const LongType* xOffsets, Ignored, Ignored, Ignored, void* y,
                               Info yTadInfo, const LongType* yOffsets, Ignored, Ignored, Ignored,
                               void* indexData, Info indexInfo, Ignored, Ignored) {
  guarded([&] {
    require(op >= 0 && op <= static_cast<int>(kernels::Combine::Assign),
            "the operation must be in [0, 6], got {}", op);
    require(xOffsets != nullptr && yOffsets != nullptr, "the offsets of the sub-arrays are null");

    const NDArray target = arrayOver(x, xTadInfo, "x");
    const NDArray update = arrayOver(y, yTadInfo, "the updates");
    require(target.lengthOf() == update.lengthOf(), "updates of shape {} do not fit the shape {}",
            update.dims(), target.dims());

    const auto indices = kernels::readIntegers(arrayOver(indexData, indexInfo, "the indices"));
    require(count <= std::ssize(indices), "{} updates have only {} indices", count, indices.size());
    for (const LongType index : indices) require(index >= 0, "index {} is negative", index);

    const LongType onlyIndex[] = {0};
    for (int k = 0; k < count; ++k) {
      const NDArray source = update.view(update.shape(), yOffsets[k]);
      kernels::scatterInto({static_cast<kernels::Combine>(op), {}, onlyIndex, source},
                           views::insertAxis(target.view(target.shape(), xOffsets[indices[k]]), 0));
    }
  });
}

}  // namespace sd::libnd4j
