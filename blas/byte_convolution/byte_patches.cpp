// A task copies the patches of some pixels into rows, and multiplies them by panels of filters,
// both as bytes. The zero points are then taken out of the sums.
#include <algorithm>

#include "blas/byte_convolution/methods.h"
#include "blas/byte_convolution/patch_reader.h"
#include "blas/byte_convolution/runs.h"
#include "blas/scratch.h"
#include "kernels/moving/dense.h"

namespace sd::blas {
namespace {

/// The filters as the rows of a matrix, in the order of a patch: by tap and then by channel. Each
/// group begins a panel.
BytePanels packAsMatrix(const ByteFilterSource& source) {
  const LongType inGroup = source.filters() / source.groups;
  const LongType padded = roundUp(inGroup, byteKernels().panelColumns);
  const DataType type = source.shape.dataType();
  const LongType taps = source.taps();
  const LongType depth = taps * source.channels();

  const auto rows = [&](LongType first, LongType count) {
    NDArray matrix(Shape(type, {count, depth}));
    for (LongType row = first; row < first + count; row += padded - row % padded) {
      const LongType filters = std::min(first + count - row, inGroup - row % padded);
      if (filters <= 0) continue;

      const NDArray slab =
          kernels::contiguous(source.rows(row / padded * inGroup + row % padded, filters));
      for (LongType k = 0; k < filters; ++k) {
        std::byte* to = matrix.bytes() + (row - first + k) * depth;
        kernels::copyPlane({slab.bytes() + k * depth, type, 1, taps},
                           {to, type, source.channels(), 1}, {taps, source.channels()});
      }
    }
    return matrix;
  };
  return {{Shape(type, {source.groups * padded, depth}), true, rows}, source.lifetime};
}

class BytePatchFilters final : public ByteFilters {
 public:
  explicit BytePatchFilters(const ByteFilterSource& source)
      : ByteFilters(source),
        panels_(packAsMatrix(source)),
        inGroup_(filters() / groups()),
        centredSums_(filters() + kernels::Rescaling::kSlack) {
    for (LongType filter = 0; filter < filters(); ++filter) {
      centredSums_[filter] = static_cast<std::int32_t>(panels_.columnSums()[columnOf(filter)] -
                                                       zeroPoints()[filter] * panels_.inputs());
    }
  }

  void convolve(const kernels::Window& window, const ByteImages& x, SumSink sink) const override {
    const PatchReader<std::uint8_t> reader(window, x, channels());
    const bool needsNoCopy = window.isPointwise() && x.flip() == 0 && panels_.depth() == channels();
    const PanelWork work = {.groups = groups(),
                            .rows = reader.pixels(),
                            .mostRowsInTask = reader.mostInTask(),
                            .panels = panels_.count() / groups(),
                            .products = panels_.depth() * panels_.width()};

    shareWork(work, [&](LongType group, const Rectangle& task) {
      if (needsNoCopy) {
        const std::uint8_t* pixels = x.data() + task.top * x.channels + group * channels();
        return multiply({pixels, task.rows, channels(), x.channels}, x, group, task, sink);
      }

      const Scratch<std::uint8_t> patches(task.rows * reader.stride());
      reader.read(group, {task.top, task.top + task.rows}, patches.data());
      multiply({patches.data(), task.rows, panels_.inputs(), reader.stride()}, x, group, task,
               sink);
    });
  }

 private:
  LongType columnOf(LongType filter) const {
    return filter / inGroup_ * (panels_.outputs() / groups()) + filter % inGroup_;
  }

  void readFilter(LongType filter, std::int8_t* levels) const override {
    const LongType count = taps();
    PoolVector<std::byte> column(panels_.inputs());
    panels_.unpack({0, panels_.inputs(), columnOf(filter), 1}, {column.data(), INT8, 1, 1});
    for (LongType k = 0; k < panels_.inputs(); ++k) {
      levels[k] = static_cast<std::int8_t>(column[k % count * channels() + k / count] ^
                                           static_cast<std::byte>(panels_.shift()));
    }
  }

  void multiply(Matrix<const std::uint8_t> patches, const ByteImages& x, LongType group,
                const Rectangle& task, SumSink sink) const {
    PoolVector<std::int32_t> totals(hasZeroPoints() ? patches.rows : 0);
    for (LongType row = 0; row < std::ssize(totals); ++row) {
      totals[row] = static_cast<std::int32_t>(
          sumOfExcess(patches.data + row * patches.rowStride, patches.columns, 0, 0));
    }

    const Scratch<std::int32_t> sums(patches.rows * kSinkColumns);
    const LongType width = panels_.width();
    const LongType end = std::min((task.left + task.columns) * width, inGroup_);
    for (LongType left = task.left * width; left < end; left += kSinkColumns) {
      const LongType first = group * inGroup_ + left;
      const kernels::SumRows block = {
          sums.data(), kSinkColumns, {patches.rows, std::min(kSinkColumns, end - left)}};
      for (LongType column = 0; column < block.extent.columns; column += width) {
        panels_.multiply(patches, columnOf(first + column) / width, sums.data() + column,
                         kSinkColumns);
      }

      if (hasZeroPoints()) subtractProducts(block, totals.data(), 0, zeroPoints() + first);
      if (x.unsignedZeroPoint() != 0) {
        subtractProducts(block, nullptr, x.unsignedZeroPoint(), centredSums_.data() + first);
      }
      sink(task.top, first, block);
    }
  }

  BytePanels panels_;
  LongType inGroup_;

  /// Of each filter's levels less their zero point.
  PoolVector<std::int32_t> centredSums_;
};

}  // namespace

/// Without VNNI, large weights take extra steps. Where the first panel needs many, pairs are
/// quicker.
std::shared_ptr<const ByteFilters> packForBytePatches(const ByteFilterSource& source) {
  constexpr double kMostExtraSteps = 0.6;
  if (byteKernels().splitPanel != nullptr) {
    Dims dims = source.shape.dims();
    dims[0] = std::min<LongType>(dims[0] / source.groups, byteKernels().panelColumns);
    ByteFilterSource sample = source;
    sample.shape = Shape(source.shape.dataType(), dims);
    sample.groups = 1;
    sample.lifetime = Lifetime::OneCall;
    if (packAsMatrix(sample).shareOfExtraSteps() > kMostExtraSteps) return nullptr;
  }
  return newFilters<BytePatchFilters>(source);
}

}  // namespace sd::blas
