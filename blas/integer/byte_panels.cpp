#include "blas/integer/byte_panels.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "blas/scratch.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

namespace sd::blas {
namespace {

// The bytes that a thread reads at a time: they stay in its cache.
constexpr LongType kByteSlab = 128 << 10;

void interleaveRows(const std::uint8_t* const (&rows)[kStepInputs], LongType left, LongType count,
                    std::uint8_t flip, std::uint8_t* __restrict step) {
  for (LongType j = 0; j < count; ++j) {
#pragma GCC unroll 4
    for (int k = 0; k < kStepInputs; ++k) step[j * kStepInputs + k] = rows[k][left + j] ^ flip;
  }
}

}  // namespace

BytePanels::BytePanels(const WeightSource& source, Lifetime lifetime)
    : inputs_(source.inputs()),
      outputs_(source.outputs()),
      shift_(source.shape.dataType() == UINT8 ? 128 : 0),
      storage_(newArray(Shape(INT8, {count(), depth(), width()}), lifetime)),
      columnSums_(Shape(INT32, {count(), width()})),
      extraStarts_(Shape::vector(INT64, count() + 1)) {
  fill(source);
  splitPanels(lifetime);
  sumColumns();
}

void BytePanels::fill(const WeightSource& source) const {
  if (outputs_ % width() != 0) std::memset(at(count() - 1, 0), 0, steps() * stepBytes());

  const LongType unit = source.areOutputsFirst ? width() : 2 * kStepInputs;
  const LongType rows = source.shape.dims()[0];
  const LongType step = roundUp(divideRoundingUp(kByteSlab, source.shape.dims()[1]), unit);
  parallel_for(divideRoundingUp(rows, step), 1, [&](LongType begin, LongType end) {
    for (LongType first = begin * step; first < std::min(end * step, rows); first += step) {
      const NDArray slab = kernels::contiguous(source.rows(first, std::min(step, rows - first)));
      if (source.areOutputsFirst) {
        fillOutputs(first, slab);
      } else {
        fillInputs(first, slab);
      }
    }
  });
}

void BytePanels::fillInputs(LongType first, const NDArray& slab) const {
  const auto flip = static_cast<std::uint8_t>(shift_);
  const PoolVector<std::uint8_t> padding(outputs_, flip);
  const auto* levels = reinterpret_cast<const std::uint8_t*>(slab.bytes());
  const LongType height = slab.sizeAt(0);

  for (LongType top = 0; top < roundUp(height, 2 * kStepInputs); top += kStepInputs) {
    const std::uint8_t* rows[kStepInputs];
    for (int k = 0; k < kStepInputs; ++k) {
      rows[k] = top + k < height ? levels + (top + k) * outputs_ : padding.data();
    }

    std::byte* step = at(0, (first + top) / kStepInputs);
    for (LongType left = 0; left < outputs_; left += width(), step += depth() * width()) {
      interleaveRows(rows, left, std::min(width(), outputs_ - left), flip,
                     reinterpret_cast<std::uint8_t*>(step));
    }
  }
}

void BytePanels::fillOutputs(LongType first, const NDArray& slab) const {
  const std::uint32_t flip = 0x01010101U * shift_;
  const LongType stride = width();
  PoolVector<std::uint32_t> words(steps(), flip);

  for (LongType row = 0; row < slab.sizeAt(0); ++row) {
    std::memcpy(words.data(), slab.bytes() + row * inputs_, inputs_);
    auto* column =
        reinterpret_cast<std::uint32_t*>(at((first + row) / stride, 0)) + (first + row) % stride;
    for (LongType step = 0; step < std::ssize(words); ++step) {
      column[step * stride] = words[step] ^ flip;
    }
  }
}

void BytePanels::splitPanels(Lifetime lifetime) {
  auto* starts = extraStarts_.data<LongType>();
  const auto forEachPanel = [&](FunctionRef<void(LongType)> body) {
    parallel_for(count(), grainFor(depth() * width() / 2), [&](LongType begin, LongType end) {
      for (LongType panel = begin; panel < end; ++panel) body(panel);
    });
  };

  if (kernels_->splitPanel != nullptr) {
    forEachPanel([&](LongType panel) {
      starts[panel + 1] = kernels_->splitPanel(at(panel, 0), steps(), nullptr, nullptr);
    });
  }
  std::partial_sum(starts, starts + count() + 1, starts);
  extras_ = newArray(Shape(INT8, {starts[count()], stepBytes()}), lifetime);
  extraSteps_ = NDArray::uninitialized(Shape::vector(INT32, starts[count()]));
  if (extras_.isEmpty()) return;

  forEachPanel([&](LongType panel) {
    if (starts[panel] == starts[panel + 1]) return;
    kernels_->splitPanel(at(panel, 0), steps(), extras_.bytes() + starts[panel] * stepBytes(),
                         extraSteps_.data<std::int32_t>() + starts[panel]);
  });
}

void BytePanels::sumColumns() const {
  const PoolVector<std::uint8_t> ones(depth(), 1);
  parallel_for(count(), grainFor(depth() * width() / 16), [&](LongType begin, LongType end) {
    for (LongType panel = begin; panel < end; ++panel) {
      multiply({ones.data(), 1, inputs_, 0}, panel,
               columnSums_.data<std::int32_t>() + panel * width(), 0);
    }
  });
}

void BytePanels::multiply(Matrix<const std::uint8_t> a, LongType panel, std::int32_t* sums,
                          LongType sumsStride) const {
  const auto* starts = reinterpret_cast<const LongType*>(extraStarts_.bytes());
  ByteTile tile = {
      .a = a.data,
      .aStride = a.rowStride,
      .b = at(panel, 0),
      .steps = steps(),
      .extras = extras_.bytes() + starts[panel] * stepBytes(),
      .extraSteps = reinterpret_cast<const std::int32_t*>(extraSteps_.bytes()) + starts[panel],
      .extraCount = starts[panel + 1] - starts[panel],
      .sums = sums,
      .sumsStride = sumsStride,
      .ahead = {}};

  const LongType bytes = steps() * stepBytes();
  forEachStrip(a.rows, tileRows(), {tile.b, tile.b + bytes}, bytes,
               [&](LongType top, LongType height, Lookahead ahead) {
                 tile.a = a.data + top * a.rowStride;
                 tile.sums = sums + top * sumsStride;
                 tile.ahead = ahead;
                 kernels_->tiles[height - 1](tile);
               });
}

void BytePanels::unpack(const Rectangle& part, const kernels::Plane& target) const {
  const auto* starts = extraStarts_.data<LongType>();
  const Scratch<std::byte> whole(steps() * stepBytes());

  for (LongType done = 0; done < part.columns;) {
    const LongType panel = (part.left + done) / width();
    std::copy_n(at(panel, 0), steps() * stepBytes(), whole.data());
    for (LongType extra = starts[panel]; extra < starts[panel + 1]; ++extra) {
      std::byte* step = whole.data() + extraSteps_.data<std::int32_t>()[extra] * stepBytes();
      const std::byte* moved = extras_.bytes() + extra * stepBytes();
      std::transform(step, step + stepBytes(), moved, step, std::bit_or());
    }

    for (LongType j = (part.left + done) % width(); j < width() && done < part.columns; ++j) {
      for (LongType i = 0; i < part.rows; ++i) {
        const LongType input = part.top + i;
        *target.from(i, done).data =
            whole[input / kStepInputs * stepBytes() + j * kStepInputs + input % kStepInputs] ^
            static_cast<std::byte>(shift_);
      }
      ++done;
    }
  }
}

}  // namespace sd::blas
