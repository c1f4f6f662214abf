// A group with few filters would leave most of a panel empty. Neighbouring groups are merged into
// one that fills it, whose filters are zero for the channels of the others.
#include <algorithm>
#include <cstring>

#include "blas/byte_convolution/methods.h"
#include "kernels/moving/dense.h"

namespace sd::blas {
namespace {

class MergedGroups final : public ByteFilters {
 public:
  MergedGroups(const ByteFilterSource& source, LongType merged)
      : ByteFilters(source), merged_(merged), length_(channels() * taps()) {
    Dims dims = source.shape.dims();
    dims[1] *= merged;
    const Shape shape(source.shape.dataType(), dims);

    const auto rows = [&](LongType first, LongType count) {
      Dims slab = shape.dims();
      slab[0] = count;
      NDArray wide = NDArray::uninitialized(Shape(shape.dataType(), slab));
      const NDArray own = kernels::contiguous(source.rows(first, count));
      for (LongType k = 0; k < count; ++k) {
        std::byte* filter = wide.bytes() + k * merged * length_;
        std::memset(filter, source.zeroPoints[first + k], merged * length_);
        std::memcpy(filter + offsetOf(first + k), own.bytes() + k * length_, length_);
      }
      return wide;
    };
    wide_ = packFilters({shape, source.groups / merged, source.zeroPoints, source.hasUnitSteps,
                         source.lifetime, rows});
  }

  void convolve(const kernels::Window& window, const ByteImages& x, SumSink sink) const override {
    wide_->convolve(window, x, sink);
  }

 private:
  /// Of a filter's own levels, among those of its wide form.
  LongType offsetOf(LongType filter) const {
    return filter / (filters() / groups()) % merged_ * length_;
  }

  void readFilter(LongType filter, std::int8_t* levels) const override {
    wide_->unpack({filter, 1, offsetOf(filter), length_},
                  {reinterpret_cast<std::byte*>(levels), INT8, length_, 1});
  }

  LongType merged_;
  LongType length_;
  std::shared_ptr<const ByteFilters> wide_;
};

}  // namespace

std::shared_ptr<const ByteFilters> packMergedGroups(const ByteFilterSource& source) {
  LongType merged = byteKernels().panelColumns / (source.filters() / source.groups);
  while (merged > 1 && source.groups % merged != 0) --merged;
  return merged > 1 ? newFilters<MergedGroups>(source, merged) : nullptr;
}

}  // namespace sd::blas
