#include "kernels/resampling/resample.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/elementwise/staging.h"
#include "kernels/moving/convert.h"
#include "kernels/resampling/resample_row.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

/// The tags of a direct-mapped cache of rows.
class RowSlots {
 public:
  explicit RowSlots(LongType wanted) : size_(std::clamp<LongType>(wanted, 1, kMost)) {
    std::fill_n(held_.begin(), size_, Row{-1, -1});
  }

  LongType size() const { return size_; }
  LongType slotOf(LongType row) const { return row % size_; }

  /// Gives the row its slot, and says whether the slot must be filled anew.
  bool claim(LongType image, LongType row) {
    const Row former = std::exchange(held_[slotOf(row)], {image, row});
    return former.image != image || former.row != row;
  }

 private:
  static constexpr LongType kMost = 64;

  struct Row {
    LongType image;
    LongType row;
  };

  LongType size_;
  std::array<Row, kMost> held_;
};

/// The rows of a batch of images as dense memory of one dtype: their own where that will do, and
/// otherwise copies, of which the latest few are kept.
class ImageRows {
 public:
  /// Only the `count` pixels from `first` on are copied.
  ImageRows(const NDArray& images, DataType type, LongType first, LongType count, LongType kept)
      : origin_{images.bytes(), images.dataType(), byteStride(images, 2), byteStride(images, 3)},
        imageStride_(byteStride(images, 0)),
        rowStride_(byteStride(images, 1)),
        first_(first),
        extent_{count, images.sizeAt(3)},
        type_(type),
        isDense_(Staging::isDense(origin_, {images.sizeAt(2), extent_.columns}, type)),
        slots_(kept) {
    if (isDense_) return;
    copies_ =
        NDArray::uninitialized(Shape(type, {slots_.size(), images.sizeAt(2), extent_.columns}));
  }

  const std::byte* read(LongType image, LongType row) {
    const Plane own = planeAt(image, row);
    if (isDense_) return own.data;

    const Plane copy = slotFor(row);
    if (slots_.claim(image, row)) move(own, copy);
    return copy.data;
  }

  /// Memory for a row, which is sure to be in the image only after commit().
  std::byte* toWrite(LongType image, LongType row) const {
    return isDense_ ? planeAt(image, row).data : slotFor(row).data;
  }

  void commit(LongType image, LongType row) const {
    if (!isDense_) move(slotFor(row), planeAt(image, row));
  }

 private:
  static LongType byteStride(const NDArray& array, int axis) {
    return array.strides()[axis] * elementSize(array.dataType());
  }

  Plane planeAt(LongType image, LongType row) const {
    Plane plane = origin_;
    plane.data += image * imageStride_ + row * rowStride_;
    return plane;
  }

  Plane slotFor(LongType row) const {
    return densePlane(copies_.bytes() + slots_.slotOf(row) * byteStride(copies_, 0), type_,
                      extent_);
  }

  void move(const Plane& from, const Plane& to) const {
    const Plane source = from.from(first_, 0);
    const Plane target = to.from(first_, 0);
    if (origin_.rowStride == extent_.columns * origin_.columnStride) {
      convert(source, target, {1, extent_.rows * extent_.columns});
    } else {
      convert(source.transposed(), target.transposed(), {extent_.columns, extent_.rows});
    }
  }

  Plane origin_;
  LongType imageStride_;
  LongType rowStride_;
  LongType first_;
  Extent extent_;
  DataType type_;
  bool isDense_;
  RowSlots slots_;
  NDArray copies_;
};

template <class T, class RowAt>
void sumRows(std::span<const AxisTap> taps, LongType length, T* sums, const RowAt& rowAt) {
  for (std::size_t done = 0; done < taps.size();) {
    WeightedRows<T> group = {};
    for (; group.size < group.kCapacity && done + group.size < taps.size(); ++group.size) {
      const AxisTap& tap = taps[done + group.size];
      group.rows[group.size] = rowAt(tap.source);
      group.weights[group.size] = tap.weight;
    }
    weighRows(group, length, done > 0, sums);
    done += group.size;
  }
}

/// Makes output rows, for one thread.
class RowResampler {
 public:
  RowResampler(const NDArray& images, const AxisTaps& rows, const AxisTaps& columns, DataType type)
      : rows_(rows),
        plan_{columns, images.sizeAt(2), images.sizeAt(3)},
        type_(type),
        source_(images, type, columns.firstSource(), columns.sourceCount(), rows.widest()),
        outputLength_(columns.outputs() * plan_.channels),
        widthFirst_(rows.outputs() > rows.sourceCount()),
        kept_(rows.widest()) {
    if (rows.kind() != AxisTaps::Kind::Weighted) return;

    const LongType length =
        widthFirst_ ? kept_.size() * outputLength_ : plan_.width * plan_.channels;
    firstPass_ = NDArray::uninitialized(Shape::vector(type, length));
  }

  void make(LongType image, LongType row, std::byte* out) {
    const std::span<const AxisTap> taps = rows_[row];
    if (rows_.kind() == AxisTaps::Kind::Nearest) {
      pickPixels(plan_.columns, plan_.channels * elementSize(type_),
                 source_.read(image, taps[0].source), out);
      return;
    }
    dispatch<RealTypes>(type_, [&]<class T>() { blend(image, taps, reinterpret_cast<T*>(out)); });
  }

 private:
  template <class T>
  void blend(LongType image, std::span<const AxisTap> taps, T* out) {
    const auto sourceRow = [&](LongType row) {
      return reinterpret_cast<const T*>(source_.read(image, row));
    };

    if (rows_.kind() == AxisTaps::Kind::Linear) {
      interpolatePixels<T>(plan_, sourceRow(taps[0].source), sourceRow(taps[1].source),
                           taps[1].weight, out);
    } else if (taps.empty()) {
      std::fill_n(out, outputLength_, 0);
    } else if (widthFirst_) {
      sumRows(taps, outputLength_, out, [&](LongType row) {
        T* resampled = firstPass_.data<T>() + kept_.slotOf(row) * outputLength_;
        if (kept_.claim(image, row)) weighPixels(plan_, sourceRow(row), resampled);
        return resampled;
      });
    } else {
      const LongType first = plan_.columns.firstSource() * plan_.channels;
      T* blended = firstPass_.data<T>();
      sumRows(taps, plan_.columns.sourceCount() * plan_.channels, blended + first,
              [&](LongType row) { return sourceRow(row) + first; });
      weighPixels(plan_, blended, out);
    }
  }

  const AxisTaps& rows_;
  RowResampling plan_;
  DataType type_;
  ImageRows source_;
  LongType outputLength_;

  // The pass along a row is the slow one, so it runs on whichever side has fewer rows.
  bool widthFirst_;
  RowSlots kept_;
  NDArray firstPass_;
};

}  // namespace

void resample(const NDArray& images, const AxisTaps& rows, const AxisTaps& columns,
              const NDArray& out) {
  if (out.isEmpty()) return;

  const bool keepsType = rows.kind() == AxisTaps::Kind::Nearest || out.dataType() == DOUBLE;
  const DataType type = keepsType ? out.dataType() : FLOAT32;
  const LongType height = rows.outputs();
  const LongType rowCost = (columns.outputs() + columns.sourceCount()) * out.sizeAt(3);

  const LongType grain = grainFor(rowCost * rows.widest());
  parallel_for(out.sizeAt(0) * height, grain, [&](LongType begin, LongType end) {
    RowResampler resampler(images, rows, columns, type);
    const ImageRows target(out, type, 0, columns.outputs(), 1);
    for (LongType k = begin; k < end; ++k) {
      const LongType image = k / height;
      const LongType row = k % height;
      resampler.make(image, row, target.toWrite(image, row));
      target.commit(image, row);
    }
  });
}

void addResampleGradient(const NDArray& gradient, const AxisTaps& rows, const AxisTaps& columns,
                         const NDArray& images) {
  const NDArray band = views::slice(images, 1, rows.firstSource(), rows.sourceCount());
  const NDArray window = views::slice(band, 2, columns.firstSource(), columns.sourceCount());
  const NDArray terms =
      NDArray::uninitialized(Shape(computeType(images.dataType()), window.dims()));
  resample(gradient, rows.transposed(), columns.transposed(), terms);
  map(formula::add, {window, terms}, {window});
}

}  // namespace sd::kernels
