#include "kernels/resample.h"

#include <algorithm>
#include <array>

#include "formulas/arithmetic.h"
#include "kernels/convert.h"
#include "kernels/map.h"
#include "kernels/resample_row.h"
#include "kernels/staging.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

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
        slots_(std::clamp<LongType>(kept, 1, kMostSlots)) {
    if (isDense_) return;
    copies_ = NDArray::uninitialized(Shape(type, {slots_, images.sizeAt(2), extent_.columns}));
  }

  const std::byte* read(LongType image, LongType row) {
    const Plane own = planeAt(image, row);
    if (isDense_) return own.data;

    const Plane copy = slotFor(row);
    const std::byte*& held = held_[row % slots_];
    if (held != own.data) move(own, copy);
    held = own.data;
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
  static constexpr LongType kMostSlots = 64;

  static LongType byteStride(const NDArray& array, int axis) {
    return array.strides()[axis] * elementSize(array.dataType());
  }

  Plane planeAt(LongType image, LongType row) const {
    Plane plane = origin_;
    plane.data += image * imageStride_ + row * rowStride_;
    return plane;
  }

  Plane slotFor(LongType row) const {
    return densePlane(copies_.bytes() + row % slots_ * byteStride(copies_, 0), type_, extent_);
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
  LongType slots_;
  NDArray copies_;
  std::array<const std::byte*, kMostSlots> held_ = {};
};

/// Makes output rows, for one thread.
class RowResampler {
 public:
  RowResampler(const NDArray& images, const AxisTaps& rows, const AxisTaps& columns, DataType type)
      : rows_(rows),
        plan_{columns, images.sizeAt(2), images.sizeAt(3)},
        type_(type),
        source_(images, type, columns.firstSource(), columns.sourceCount(), rows.widest()) {
    if (rows.kind() != AxisTaps::Kind::Weighted) return;
    blended_ = NDArray::uninitialized(Shape(type, {plan_.width, plan_.channels}));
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
    const auto rowOf = [&](const AxisTap& tap) {
      return reinterpret_cast<const T*>(source_.read(image, tap.source));
    };

    if (rows_.kind() == AxisTaps::Kind::Linear) {
      interpolatePixels<T>(plan_, rowOf(taps[0]), rowOf(taps[1]), taps[1].weight, out);
    } else if (taps.empty()) {
      std::fill_n(out, plan_.columns.outputs() * plan_.channels, 0);
    } else {
      const LongType first = plan_.columns.firstSource() * plan_.channels;
      const LongType count = plan_.columns.sourceCount() * plan_.channels;
      T* blended = blended_.data<T>();
      for (const AxisTap& tap : taps) {
        weighRow<T>(rowOf(tap) + first, tap.weight, count, &tap != taps.data(), blended + first);
      }
      weighPixels(plan_, blended, out);
    }
  }

  const AxisTaps& rows_;
  RowResampling plan_;
  DataType type_;
  ImageRows source_;
  NDArray blended_;
};

}  // namespace

void resample(const NDArray& images, const AxisTaps& rows, const AxisTaps& columns,
              const NDArray& out) {
  if (out.isEmpty()) return;

  const bool keepsType = rows.kind() == AxisTaps::Kind::Nearest || out.dataType() == DOUBLE;
  const DataType type = keepsType ? out.dataType() : FLOAT32;
  const LongType height = rows.outputs();
  const LongType rowCost = (columns.outputs() + columns.sourceCount()) * out.sizeAt(3);

  parallel_for(out.sizeAt(0) * height, grainFor(rowCost * rows.widest()),
               [&](LongType begin, LongType end) {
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
