#include "blas/convolution/im2col.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "blas/convolution/shared_sum.h"
#include "blas/product.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "kernels/windows/im2col.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas::im2col {
namespace {

using kernels::contiguous;
using kernels::DenseOutput;
using kernels::Window;

// A piece has about this many elements, so that it stays in the cache...
constexpr LongType kPieceElements = 1 << 16;

// ...but enough columns for the product to be worth reading the weights.
constexpr LongType kFewestColumns = 128;

NDArray channelsOutermost(const NDArray& images) {
  return views::permute(images, {1, 0, 2, 3, 4});
}

/// An array with all axes after the first as one: itself if products can use it so, else a copy.
class FlatMatrix {
 public:
  FlatMatrix(NDArray array, DataType type) : array_(std::move(array)) {
    const Dims dims = {array_.sizeAt(0), array_.lengthOf() / array_.sizeAt(0)};
    std::optional<NDArray> own = views::tryReshape(array_, dims);
    isCopy_ = !own || own->dataType() != type || (own->strideAt(0) != 1 && own->strideAt(1) != 1);
    matrix_ = isCopy_ ? NDArray::uninitialized(Shape(type, dims)) : std::move(*own);
  }

  NDArray read() const {
    if (isCopy_) kernels::copy(array_, unflattened());
    return matrix_.view();
  }

  void write(FunctionRef<void(const NDArray&)> fill) const {
    fill(matrix_);
    if (isCopy_) kernels::copy(unflattened(), array_);
  }

 private:
  NDArray unflattened() const { return matrix_.view(Shape(matrix_.dataType(), array_.dims())); }

  NDArray array_;
  NDArray matrix_;
  bool isCopy_;
};

/// The outputs that one product covers: a band of each of some images.
struct Piece {
  /// The part of those images that it reads.
  NDArray under(const NDArray& images) const {
    return views::slice(images, 2 + axis, firstInput, window.axes[axis].input);
  }

  Window window;
  int axis;
  LongType firstInput;

  /// [M, images * pixels].
  FlatMatrix outputs;
};

/// Memory for the patches of a piece, in the order that suits the images.
struct Patches {
  Patches(const Window& window, DimSpan images, bool channelsLast, DataType type) {
    const auto& [d, h, w] = window.axes;
    const LongType depth = images[1] * window.taps();
    const LongType columns = images[0] * window.outputPixels();

    if (channelsLast) {
      const NDArray memory =
          NDArray::uninitialized(Shape(type, {images[0], d.output, h.output, w.output, d.kernel,
                                              h.kernel, w.kernel, images[1]}));
      cells = views::permute(memory, {0, 7, 4, 5, 6, 1, 2, 3});
      matrix = views::transpose(memory.view(Shape(type, {columns, depth})));
    } else {
      const NDArray memory =
          NDArray::uninitialized(Shape(type, {images[1], d.kernel, h.kernel, w.kernel, images[0],
                                              d.output, h.output, w.output}));
      cells = views::permute(memory, {4, 0, 1, 2, 3, 5, 6, 7});
      matrix = memory.view(Shape(type, {depth, columns}));
    }
  }

  NDArray cells;

  /// [C * taps, images * pixels].
  NDArray matrix;
};

/// Cuts a convolution into groups of small images, and large images into bands.
class Pieces {
 public:
  Pieces(const Window& window, const NDArray& x, const NDArray& y, DataType type)
      : window_(window),
        x_(x),
        y_(y),
        type_(type),
        channelsLast_(x.sizeAt(1) > 1 && x.strideAt(1) == 1) {
    const LongType rows = x.sizeAt(1) * window.taps() + y.sizeAt(1);
    const LongType columns = std::max(kPieceElements / rows, kFewestColumns);
    const LongType pixels = window.outputPixels();

    // The outputs of one image are a matrix as they lie, while those of several may not be.
    groupSize_ = pixels >= kFewestColumns ? 1 : columns / pixels;

    while (axis_ + 1 < kernels::kSpatialAxes && window.axes[axis_].output == 1) ++axis_;
    const LongType length = window.axes[axis_].output;
    bandSize_ = divideRoundingUp(length, std::clamp<LongType>(pixels / columns, 1, length));
    bands_ = divideRoundingUp(length, bandSize_);
  }

  LongType groups() const { return divideRoundingUp(y_.sizeAt(0), groupSize_); }
  LongType bands() const { return bands_; }
  LongType count() const { return groups() * bands_; }

  NDArray group(const NDArray& images, LongType index) const {
    const LongType first = index * groupSize_;
    return views::slice(images, 0, first, std::min(groupSize_, images.sizeAt(0) - first));
  }

  /// `images` with its axes in the order of the patches' memory; likewise for weights.
  NDArray inPatchOrder(const NDArray& images) const {
    return channelsLast_ ? views::permute(images, {0, 2, 3, 4, 1}) : images.view();
  }

  NDArray fromPatchOrder(const NDArray& images) const {
    return channelsLast_ ? views::permute(images, {0, 4, 1, 2, 3}) : images.view();
  }

  Piece at(LongType index) const {
    const kernels::WindowAxis& whole = window_.axes[axis_];
    const LongType first = index % bands_ * bandSize_;
    const LongType count = std::min(bandSize_, whole.output - first);
    const LongType begin = std::clamp<LongType>(whole.inputAt(first, 0), 0, whole.input);
    const LongType end = whole.inputAt(first + count - 1, whole.kernel - 1) + 1;

    Window band = window_;
    band.axes[axis_].input = std::clamp(end, begin, whole.input) - begin;
    band.axes[axis_].output = count;
    band.axes[axis_].pad = begin - whole.inputAt(first, 0);
    const NDArray outputs = views::slice(group(y_, index / bands_), 2 + axis_, first, count);
    return {band, axis_, begin, {channelsOutermost(outputs), type_}};
  }

  Patches memoryFor(const Piece& piece, const NDArray& images) const {
    return {piece.window, images.dims(), channelsLast_, type_};
  }

  /// The matrix of patches for at(index).
  NDArray unfold(const Piece& piece, LongType index) const {
    const NDArray images = piece.under(group(x_, index / bands_));
    if (window_.isPointwise()) return FlatMatrix(channelsOutermost(images), type_).read();

    Patches patches = memoryFor(piece, images);
    const bool isUsable = images.dataType() == type_ && (channelsLast_ || images.strideAt(4) == 1);
    kernels::unfoldPatches(
        piece.window,
        isUsable ? images.view() : fromPatchOrder(contiguous(inPatchOrder(images), type_)),
        patches.cells);
    return std::move(patches.matrix);
  }

 private:
  const Window& window_;
  const NDArray& x_;
  const NDArray& y_;
  DataType type_;
  bool channelsLast_;
  LongType groupSize_;
  int axis_ = 0;
  LongType bandSize_;
  LongType bands_;
};

}  // namespace

void convolve(const Window& window, const NDArray& x, const NDArray& w, const NDArray* bias,
              const NDArray& y) {
  const DataType type = computeType(x.dataType());
  const Pieces pieces(window, x, y, type);
  const NDArray weights = FlatMatrix(pieces.inPatchOrder(w), type).read();

  parallel_for(pieces.count(), 1, [&](LongType begin, LongType end) {
    for (LongType index = begin; index < end; ++index) {
      const Piece piece = pieces.at(index);
      piece.outputs.write([&](const NDArray& sums) {
        if (bias != nullptr) kernels::copy(views::insertAxis(*bias, 1), sums);
        multiply(weights, pieces.unfold(piece, index), sums, 1, bias != nullptr ? 1 : 0);
      });
    }
  });
}

void convolveTransposed(const Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  if (window.isPointwise()) return convolve(window, y, channelsOutermost(w), bias, x);

  const DataType type = computeType(y.dataType());
  const Pieces pieces(window, x, y, type);
  const NDArray weights = views::transpose(FlatMatrix(pieces.inPatchOrder(w), type).read());
  const NDArray start =
      bias != nullptr ? views::reshape(*bias, {x.sizeAt(1), 1, 1, 1}) : NDArray::scalar(0, type);

  // The bands of an image overlap, so one thread takes them all.
  parallel_for(pieces.groups(), 1, [&](LongType begin, LongType end) {
    for (LongType group = begin; group < end; ++group) {
      const DenseOutput dense(pieces.inPatchOrder(pieces.group(x, group)), type);
      const NDArray images = pieces.fromPatchOrder(dense.array());
      kernels::copy(start, images);

      for (LongType band = 0; band < pieces.bands(); ++band) {
        const Piece piece = pieces.at(group * pieces.bands() + band);
        const Patches patches = pieces.memoryFor(piece, images);
        multiply(weights, piece.outputs.read(), patches.matrix);
        kernels::addPatches(piece.window, patches.cells, piece.under(images));
      }
      dense.commit();
    }
  });
}

void correlateImages(const Window& window, const NDArray& x, const NDArray& y, const NDArray& w) {
  const DataType type = computeType(x.dataType());
  const Pieces pieces(window, x, y, type);
  const NDArray slopes = views::permute(pieces.inPatchOrder(w), {1, 2, 3, 4, 0});

  sumInShares(pieces.count(), slopes, type, [&](kernels::IndexInterval share, const NDArray& sum) {
    const NDArray total = sum.view(Shape(type, {w.lengthOf() / w.sizeAt(0), w.sizeAt(0)}));
    for (LongType index = share.begin; index < share.end; ++index) {
      const Piece piece = pieces.at(index);
      multiply(pieces.unfold(piece, index), views::transpose(piece.outputs.read()), total, 1,
               index == share.begin ? 0 : 1);
    }
  });
}

}  // namespace sd::blas::im2col
