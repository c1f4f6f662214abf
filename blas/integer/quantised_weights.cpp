#include "blas/integer/quantised_weights.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "blas/integer/weight_quantisers.h"
#include "blas/scratch.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas {
namespace {

// The elements that a thread reads at a time: they stay in its cache.
constexpr LongType kGroupSlab = 64 << 10;

constexpr int kWholeGroupShift = std::countr_zero(unsigned{kGroupInputs});
constexpr LongType kWidestPanel = 64;

/// Reads a source in parallel. `visit(first, slab)` sees each slab as [inputs, outputs], and
/// `change(first, part)` then its parts of a panel as T, each with its first input.
/// `store(elements, group)` gets each group of those as [kGroupInputs, width], filled up with
/// zeros.
template <class T, class Visit, class Change, class Store>
void forEachGroupOf(const WeightSource& source, const GroupPanels& panels, const Visit& visit,
                    const Change& change, const Store& store) {
  const LongType width = panels.layout.width;
  const DataType type = source.shape.dataType();
  const LongType size = elementSize(type);
  const bool isTurned = source.areOutputsFirst;

  const auto readSlab = [&](LongType first, const NDArray& given) {
    const NDArray slab = isTurned ? views::transpose(given) : given.view();
    const kernels::Plane plane = {slab.bytes(), type, slab.strideAt(0) * size,
                                  slab.strideAt(1) * size};
    const LongType depth = roundUp(slab.sizeAt(0), kGroupInputs);
    const Scratch<T> panel(depth * width);
    kernels::Plane target = planeOf<T>({panel.data(), depth, width, width});
    if (sizeof(T) == 1) target.type = type;

    const LongType firstInput = isTurned ? 0 : first;
    visit(firstInput, slab);

    for (LongType left = 0; left < slab.sizeAt(1); left += width) {
      const kernels::Extent part = {slab.sizeAt(0), std::min(width, slab.sizeAt(1) - left)};
      if (part != kernels::Extent{depth, width}) std::fill_n(panel.data(), depth * width, 0);
      kernels::convert(plane.from(0, left), target, part);
      change(firstInput, Matrix<T>{panel.data(), part.rows, part.columns, width});

      std::byte* group = isTurned ? panels.at((first + left) / width, 0)
                                  : panels.at(left / width, first / kGroupInputs);
      for (LongType top = 0; top < depth; top += kGroupInputs, group += panels.layout.bytes()) {
        store(&panel[top * width], group);
      }
    }
  };

  const LongType rows = source.shape.dims()[0];
  const LongType step = roundUp(divideRoundingUp(kGroupSlab, source.shape.dims()[1]),
                                isTurned ? width : kGroupInputs);
  parallel_for(divideRoundingUp(rows, step), 1, [&](LongType begin, LongType end) {
    for (LongType first = begin * step; first < std::min(end * step, rows); first += step) {
      readSlab(first, source.rows(first, std::min(step, rows - first)));
    }
  });
}

/// From evenly spaced outputs of a slab of [inputs, outputs].
void measureSlab(InputBalance& balance, LongType first, const NDArray& slab) {
  const LongType count = std::min(InputBalance::kSampledOutputs, slab.sizeAt(1));
  const NDArray sample =
      kernels::contiguous(views::slice(slab, 1, 0, count, slab.sizeAt(1) / count), FLOAT32);
  balance.measure(first, {sample.data<float>(), sample.sizeAt(0), count, count});
}

/// For a source with its outputs first.
void measureOutputs(InputBalance& balance, const WeightSource& source) {
  constexpr LongType kRun = 8;
  const LongType count = std::min(InputBalance::kSampledOutputs, source.outputs());
  const NDArray sample = NDArray::uninitialized(Shape(FLOAT32, {count, source.inputs()}));
  for (LongType top = 0; top < count; top += kRun) {
    const LongType rows = std::min(kRun, count - top);
    views::slice(sample, 0, top, rows).assign(source.rows(top * source.outputs() / count, rows));
  }
  balance.measure(0, {sample.data<float>(), source.inputs(), count, 1, source.inputs()});
}

/// As [outputs, blocks].
Matrix<const float> factorsOf(const NDArray& factors, const LevelSource& source) {
  const LongType blocks = divideRoundingUp(source.levels.inputs(), source.blockSize);
  const NDArray all = views::broadcast(factors, {source.levels.outputs(), blocks});
  return {all.data<float>(), all.sizeAt(0), blocks, all.strideAt(0), all.strideAt(1)};
}

/// The bits that any of `change(factor)` has.
template <class Change>
std::uint32_t bitsInAny(Matrix<const float> factors, const Change& change) {
  std::uint32_t bits = 0;
  for (LongType i = 0; i < (factors.rowStride == 0 ? 1 : factors.rows); ++i) {
    for (LongType j = 0; j < factors.columns; ++j) {
      bits |= std::bit_cast<std::uint32_t>(change(factors(i, j)));
    }
  }
  return bits;
}

/// Each row of a group has `width` levels.
template <int kBits>
void joinLevels(const std::uint8_t* __restrict levels, LongType width, std::uint8_t shift,
                std::uint8_t* __restrict words) {
  constexpr int kStoredWords = kGroupWords * kBits / 8;
  for (int word = 0; word < kStoredWords; ++word, levels += width, words += 4 * width) {
    for (LongType j = 0; j < width; ++j) {
#pragma GCC unroll 4
      for (int byte = 0; byte < 4; ++byte) {
        const std::uint8_t* level = levels + byte * kGroupWords * width + j;
        const int high = kBits == 4 ? (level[kStoredWords * width] + shift) << 4 : 0;
        words[4 * j + byte] = static_cast<std::uint8_t>(level[0] + shift + high);
      }
    }
  }
}

}  // namespace

QuantisedWeights::QuantisedWeights(const LevelSource& source, Lifetime lifetime)
    : Weights(source.inputs, source.levels.outputs()),
      shift_(source.levels.shape.dataType() == INT8 ? 1 << (source.bits - 1) : 0) {
  const auto middle = static_cast<float>((1 << (source.bits - 1)) - shift_);
  const std::uint32_t scaleBits = bitsInAny(factorsOf(source.scales, source), std::identity());
  const std::uint32_t offsetBits = bitsInAny(factorsOf(source.zeroPoints, source),
                                             [&](float zeroPoint) { return middle - zeroPoint; });
  const LongType sharing = source.blockSize >= source.levels.inputs() ? 0 : source.blockSize;

  panels_.layout = {
      .width = panels_.kernels->panelColumns,
      .bits = source.bits,
      .scaleShift = std::countr_zero(static_cast<std::uint64_t>(sharing | kGroupInputs)),
      .areScalesNarrow = ((scaleBits | offsetBits) & 0xFFFF) == 0,
      .hasOffsets = offsetBits != 0};
  panels_.limit = source.bits == 4 ? SumLimit::None : SumLimit::Pairs;
  quantisesRows_ = source.allowsBytes && panels_.layout.scaleShift == kWholeGroupShift;

  allocate(source.levels.inputs(), lifetime);
  const auto leave = [](LongType /*first*/, const auto& /*levels*/) {};
  forEachGroupOf<std::uint8_t>(
      source.levels, panels_, leave, leave,
      [&](const std::uint8_t* levels, std::byte* group) { storeLevels(levels, group); });
  storeScales(source);
}

QuantisedWeights::QuantisedWeights(const WeightSource& source, int bits)
    : Weights(source.inputs(), source.outputs()) {
  panels_.layout = {.width = panels_.kernels->panelColumns,
                    .bits = bits,
                    .scaleShift = kWholeGroupShift,
                    .areScalesNarrow = true,
                    .hasOffsets = bits == 4};
  panels_.limit = bits == 4 ? SumLimit::None : SumLimit::Halves;
  allocate(inputs(), Lifetime::Lasting);

  InputBalance& balance = balance_.emplace(inputs());
  panels_.balance = &balance;
  if (source.areOutputsFirst) measureOutputs(balance, source);

  const auto measure = [&](LongType first, const NDArray& slab) {
    if (!source.areOutputsFirst) measureSlab(balance, first, slab);
  };
  const auto toRest = [&](LongType first, Matrix<float> part) { balance.toRest(first, part); };

  const GroupLayout& layout = panels_.layout;
  forEachGroupOf<float>(
      source, panels_, measure, toRest, [&](const float* weights, std::byte* group) {
        std::uint8_t levels[kGroupInputs * kWidestPanel];
        float scales[kWidestPanel];
        float offsets[kWidestPanel];
        quantiseGroupOfWeights(weights, layout.width, bits, levels, scales, offsets);

        storeLevels(levels, group);
        storeFactors(scales, group + layout.levelBytes());
        if (layout.hasOffsets)
          storeFactors(offsets, group + layout.levelBytes() + layout.scaleBytes());
      });
}

void QuantisedWeights::allocate(LongType storedInputs, Lifetime lifetime) {
  panels_.groups = divideRoundingUp(storedInputs, kGroupInputs);
  const LongType count = divideRoundingUp(outputs(), panels_.layout.width);
  storage_ = newArray(Shape(UINT8, {count, panels_.panelBytes()}), lifetime);
  panels_.data = storage_.bytes();
}

void QuantisedWeights::storeLevels(const std::uint8_t* levels, std::byte* group) const {
  const auto join = panels_.layout.bits == 4 ? joinLevels<4> : joinLevels<8>;
  join(levels, panels_.layout.width, shift_, reinterpret_cast<std::uint8_t*>(group));
}

void QuantisedWeights::storeFactors(const float* factors, std::byte* row) const {
  const LongType width = panels_.layout.width;
  if (panels_.layout.areScalesNarrow) {
    std::transform(factors, factors + width, reinterpret_cast<std::uint16_t*>(row),
                   [](float factor) { return std::bit_cast<std::uint32_t>(factor) >> 16; });
  } else {
    std::memcpy(row, factors, width * sizeof(float));
  }
}

void QuantisedWeights::storeScales(const LevelSource& source) const {
  const GroupLayout& layout = panels_.layout;
  const Matrix<const float> scales = factorsOf(source.scales, source);
  const Matrix<const float> zeroPoints = factorsOf(source.zeroPoints, source);
  const auto middle = static_cast<float>(layout.middle() - shift_);
  const LongType depth = panels_.groups * kGroupInputs;

  const auto fillPanel = [&](LongType panel) {
    const LongType left = panel * layout.width;
    const LongType columns = std::min(layout.width, outputs() - left);
    float factors[kWidestPanel] = {};

    for (LongType input = 0; input < depth; input += LongType{1} << layout.scaleShift) {
      const LongType block = std::min(input / source.blockSize, scales.columns - 1);
      std::byte* row = panels_.at(panel, input / kGroupInputs) + layout.levelBytes() +
                       (input % kGroupInputs >> layout.scaleShift) * layout.scaleRowBytes();
      for (LongType j = 0; j < columns; ++j) factors[j] = scales(left + j, block);
      storeFactors(factors, row);
      if (!layout.hasOffsets) continue;

      for (LongType j = 0; j < columns; ++j) factors[j] = middle - zeroPoints(left + j, block);
      storeFactors(factors, row + layout.scaleBytes());
    }
  };
  parallel_for(storage_.sizeAt(0), grainFor(panels_.groups * layout.scaleBytes()),
               [&](LongType begin, LongType end) {
                 for (LongType panel = begin; panel < end; ++panel) fillPanel(panel);
               });
}

void QuantisedWeights::multiply(Matrix<const float> x, const float* bias, Matrix<float> y,
                                Epilogue epilogue) const {
  (quantisesRows_ ? multiplyInBytes : multiplyInFloats)(x, panels_, bias, y, epilogue);
}

void QuantisedWeights::unpack(const Rectangle& part, const kernels::Plane& target) const {
  const GroupLayout& layout = panels_.layout;
  const LongType bottom = part.top + part.rows;
  const Scratch<float> weights(part.rows);

  for (LongType j = 0; j < part.columns; ++j) {
    const LongType output = part.left + j;
    const LongType column = output % layout.width;
    for (LongType input = part.top; input < bottom;) {
      const std::byte* group = panels_.at(output / layout.width, input / kGroupInputs);
      const float scale = scaleAt(input, output);
      const float zeroPoint =
          static_cast<float>(layout.middle()) -
          (layout.hasOffsets ? factorAt(input, output, layout.scaleBytes()) : 0);
      const LongType end =
          std::min(((input >> layout.scaleShift) + 1) << layout.scaleShift, bottom);
      for (; input < end; ++input) {
        const float value = (static_cast<float>(levelAt(group, input, column)) - zeroPoint) * scale;
        weights[input - part.top] = balance_ ? balance_->weightOf(input, value) : value;
      }
    }
    kernels::convert(planeOf<float>({weights.data(), 1, part.rows, part.rows}),
                     target.from(0, j).transposed(), {1, part.rows});
  }
}

void QuantisedWeights::unpackLevels(const Rectangle& part, const kernels::Plane& target) const {
  for (LongType j = 0; j < part.columns; ++j) {
    const LongType panel = (part.left + j) / panels_.layout.width;
    const LongType column = (part.left + j) % panels_.layout.width;
    for (LongType input = part.top; input < part.top + part.rows; ++input) {
      const int level = levelAt(panels_.at(panel, input / kGroupInputs), input, column);
      *target.from(input - part.top, j).data = static_cast<std::byte>(level - shift_);
    }
  }
}

int QuantisedWeights::levelAt(const std::byte* group, LongType input, LongType column) const {
  const auto place = static_cast<unsigned>(input) % kGroupInputs;
  const unsigned word = place % kGroupWords;
  const std::byte* bytes = group + 4 * column + place / kGroupWords;
  const LongType wordBytes = 4 * panels_.layout.width;
  if (panels_.layout.bits == 8) return std::to_integer<int>(bytes[word * wordBytes]);
  return std::to_integer<int>(bytes[word % 4 * wordBytes]) >> (word / 4 * 4) & 15;
}

float QuantisedWeights::factorAt(LongType input, LongType output, LongType bytesPastScale) const {
  const GroupLayout& layout = panels_.layout;
  const std::byte* row = panels_.at(output / layout.width, input / kGroupInputs) +
                         layout.levelBytes() + bytesPastScale +
                         (input % kGroupInputs >> layout.scaleShift) * layout.scaleRowBytes();
  const LongType column = output % layout.width;
  if (layout.areScalesNarrow) return reinterpret_cast<const bfloat16*>(row)[column];
  return reinterpret_cast<const float*>(row)[column];
}

}  // namespace sd::blas
