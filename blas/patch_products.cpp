#include "blas/patch_products.h"

#include <algorithm>

#include "blas/product.h"
#include "kernels/copy.h"
#include "kernels/dense.h"
#include "kernels/patches.h"
#include "kernels/reduce.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas::patch_products {
namespace {

using kernels::contiguous;
using kernels::DenseOutput;
using kernels::Window;

// A piece has about this many elements, so that it stays in the cache...
constexpr LongType kPieceElements = 1 << 16;

// ...but enough columns for the product to be worth reading the weights.
constexpr LongType kFewestColumns = 256;

/// The outputs that one product covers.
struct Piece {
  /// Where they lie, and the matrix of their patches: [C * taps, images * pixels].
  kernels::PatchRows rows() const {
    return {patches.bytes(), window.outputPixels(), patches.sizeAt(1)};
  }

  Window window;
  NDArray patches;

  /// Their part of y, as [M, images, oD, oH, oW].
  NDArray outputs;
};

/// Cuts a convolution into groups of small images, and large images into bands.
class Pieces {
 public:
  Pieces(const Window& window, const NDArray& w, const NDArray& y, DataType type)
      : window_(window), y_(y), type_(type), depth_(w.lengthOf() / w.sizeAt(0)) {
    const LongType columns = std::max(kPieceElements / (depth_ + w.sizeAt(0)), kFewestColumns);
    const LongType pixels = window.outputPixels();
    groupSize_ = std::max<LongType>(columns / pixels, 1);

    while (axis_ + 1 < kernels::kSpatialAxes && window.axes[axis_].output == 1) ++axis_;
    const LongType length = window.axes[axis_].output;
    const LongType bands = std::clamp<LongType>(pixels / columns, 1, length);
    bandSize_ = divideRoundingUp(length, bands);
  }

  LongType groups() const { return divideRoundingUp(y_.sizeAt(0), groupSize_); }

  NDArray group(const NDArray& images, LongType index) const {
    const LongType first = index * groupSize_;
    return views::slice(images, 0, first, std::min(groupSize_, images.sizeAt(0) - first));
  }

  void forEachBand(LongType groupIndex, FunctionRef<void(const Piece&)> visit) const {
    const NDArray outputs = views::permute(group(y_, groupIndex), {1, 0, 2, 3, 4});
    const kernels::WindowAxis& whole = window_.axes[axis_];

    for (LongType first = 0; first < whole.output; first += bandSize_) {
      Window band = window_;
      band.axes[axis_].output = std::min(bandSize_, whole.output - first);
      band.axes[axis_].pad -= first * whole.stride;

      const Shape patches(type_, {depth_, outputs.sizeAt(1) * band.outputPixels()});
      visit({band, NDArray::uninitialized(patches),
             views::slice(outputs, 2 + axis_, first, band.axes[axis_].output)});
    }
  }

 private:
  const Window& window_;
  const NDArray& y_;
  DataType type_;
  LongType depth_;
  LongType groupSize_;
  int axis_ = 0;
  LongType bandSize_;
};

/// A row-major array, with all axes after the first as one.
NDArray asMatrix(const NDArray& dense) {
  const LongType rows = dense.sizeAt(0);
  return dense.view(Shape(dense.dataType(), {rows, dense.lengthOf() / rows}));
}

}  // namespace

void convolve(const Window& window, const NDArray& x, const NDArray& w, const NDArray* bias,
              const NDArray& y) {
  const DataType type = computeType(x.dataType());
  const NDArray weights = asMatrix(contiguous(w, type));
  const Pieces pieces(window, w, y, type);

  parallel_for(pieces.groups(), 1, [&](LongType begin, LongType end) {
    for (LongType group = begin; group < end; ++group) {
      const NDArray images = contiguous(pieces.group(x, group), type);
      pieces.forEachBand(group, [&](const Piece& piece) {
        const DenseOutput outputs(piece.outputs, type);
        const NDArray sums = asMatrix(outputs.array());
        if (bias != nullptr) kernels::copy(views::insertAxis(*bias, 1), sums);

        kernels::unfoldPatches(piece.window, images, piece.rows());
        multiply(weights, piece.patches, sums, 1, bias != nullptr ? 1 : 0);
        outputs.commit();
      });
    }
  });
}

void convolveTransposed(const Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  const DataType type = computeType(y.dataType());
  const NDArray weights = views::transpose(asMatrix(contiguous(w, type)));
  const NDArray start =
      bias != nullptr ? views::reshape(*bias, {x.sizeAt(1), 1, 1, 1}) : NDArray::scalar(0, type);
  const Pieces pieces(window, w, y, type);

  parallel_for(pieces.groups(), 1, [&](LongType begin, LongType end) {
    for (LongType group = begin; group < end; ++group) {
      const DenseOutput images(pieces.group(x, group), type);
      kernels::copy(start, images.array());
      pieces.forEachBand(group, [&](const Piece& piece) {
        multiply(weights, asMatrix(contiguous(piece.outputs, type)), piece.patches);
        kernels::addPatches(piece.window, piece.rows(), images.array());
      });
      images.commit();
    }
  });
}

void correlateImages(const Window& window, const NDArray& x, const NDArray& y, const NDArray& w) {
  // Small weights are totalled in a fixed number of shares, which threads take whole. Large ones
  // give products that are worth sharing out themselves.
  constexpr LongType kMostShares = 8;
  constexpr LongType kElementsOfAllShares = 1 << 19;

  const DataType type = computeType(x.dataType());
  const Pieces pieces(window, w, y, type);
  const LongType shares = std::min(
      w.lengthOf() * kMostShares <= kElementsOfAllShares ? kMostShares : 1, pieces.groups());

  Dims dims = w.dims();
  dims.insert(0, shares);
  const NDArray totals(Shape(type, dims));

  parallel_for(shares, 1, [&](LongType begin, LongType end) {
    for (LongType share = begin; share < end; ++share) {
      const NDArray total = asMatrix(views::pick(totals, 0, share));
      for (LongType group = share; group < pieces.groups(); group += shares) {
        const NDArray images = contiguous(pieces.group(x, group), type);
        pieces.forEachBand(group, [&](const Piece& piece) {
          kernels::unfoldPatches(piece.window, images, piece.rows());
          multiply(asMatrix(contiguous(piece.outputs, type)), views::transpose(piece.patches),
                   total, 1, 1);
        });
      }
    }
  });

  const DenseOutput result(w, type);
  kernels::reduce(kernels::Fold::Sum, totals, AxisSet::of({0}, dims.size()), result.array());
  result.commit();
}

}  // namespace sd::blas::patch_products
