// A task copies the patches of some pixels into rows, and multiplies them by panels of filters,
// both centred in 16 bits.
#include <algorithm>

#include "blas/byte_convolution/methods.h"
#include "blas/byte_convolution/pair_products.h"
#include "blas/byte_convolution/patch_reader.h"
#include "blas/scratch.h"

namespace sd::blas {
namespace {

/// A panel has a row for each pair of a patch. Each group begins a panel.
class PairPatchFilters final : public ByteFilters {
 public:
  explicit PairPatchFilters(const ByteFilterSource& source)
      : ByteFilters(source),
        pairs_(divideRoundingUp(taps() * channels(), 2)),
        inGroup_(filters() / groups()),
        panels_(divideRoundingUp(inGroup_, width())),
        storage_(newArray(Shape(INT16, {groups(), panels_, pairs_, width(), 2}), source.lifetime)) {
    if (inGroup_ % width() != 0) storage_.nullify();
    forEachFilter(source, [&](LongType filter, const std::int8_t* levels) {
      const int zeroPoint = zeroPoints()[filter];
      columnOf(filter)[offsetOf(2 * pairs_ - 1)] = 0;
      forEachWeight(filter, [&](LongType index, std::int16_t& weight) {
        weight = static_cast<std::int16_t>(levels[index] - zeroPoint);
      });
    });
  }

  void convolve(const kernels::Window& window, const ByteImages& x, SumSink sink) const override {
    const PatchReader<std::int16_t> reader(window, x, channels());
    const PanelWork work = {.groups = groups(),
                            .rows = reader.pixels(),
                            .mostRowsInTask = reader.mostInTask(),
                            .panels = panels_,
                            .products = 2 * pairs_ * width()};

    shareWork(work, [&](LongType group, const Rectangle& task) {
      const Scratch<std::int16_t> patches(task.rows * reader.stride());
      const Scratch<std::int32_t> sums(task.rows * kSinkColumns);
      reader.read(group, {task.top, task.top + task.rows}, patches.data());

      const LongType end = std::min((task.left + task.columns) * width(), inGroup_);
      for (LongType left = task.left * width(); left < end; left += kSinkColumns) {
        const LongType first = group * inGroup_ + left;
        const LongType columns = std::min(kSinkColumns, end - left);
        kernel_.multiply({.a = patches.data(),
                          .aStride = reader.stride() / 2,
                          .rows = task.rows,
                          .b = columnOf(first),
                          .pairs = pairs_,
                          .c = sums.data(),
                          .cStride = kSinkColumns,
                          .count = divideRoundingUp(columns, width()),
                          .bStep = pairs_ * width(),
                          .cStep = width()});
        sink(task.top, first, {sums.data(), kSinkColumns, {task.rows, columns}});
      }
    });
  }

 private:
  LongType width() const { return kernel_.panelColumns; }

  std::int16_t* columnOf(LongType filter) const {
    const LongType own = filter % inGroup_;
    const LongType panel = filter / inGroup_ * panels_ + own / width();
    return storage_.data<std::int16_t>() + 2 * (panel * pairs_ * width() + own % width());
  }

  LongType offsetOf(LongType element) const { return (element & ~1) * width() + (element & 1); }

  /// `body` also gets the weight's index in the source.
  template <class Body>
  void forEachWeight(LongType filter, const Body& body) const {
    std::int16_t* column = columnOf(filter);
    const LongType count = taps();
    const LongType length = channels();
    for (LongType tap = 0; tap < count; ++tap) {
      for (LongType channel = 0; channel < length; ++channel) {
        body(channel * count + tap, column[offsetOf(tap * length + channel)]);
      }
    }
  }

  void readFilter(LongType filter, std::int8_t* levels) const override {
    forEachWeight(filter, [&](LongType index, std::int16_t weight) {
      levels[index] = static_cast<std::int8_t>(weight + zeroPoints()[filter]);
    });
  }

  const PairKernel& kernel_ = pairKernel();
  LongType pairs_;
  LongType inGroup_;
  LongType panels_;
  NDArray storage_;
};

}  // namespace

std::shared_ptr<const ByteFilters> packForPairPatches(const ByteFilterSource& source) {
  return newFilters<PairPatchFilters>(source);
}

}  // namespace sd::blas
