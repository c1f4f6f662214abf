#include "kernels/random/draws.h"

#include "kernels/elementwise/bound_formula.h"
#include "kernels/elementwise/staging.h"
#include "kernels/moving/convert.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

#define NDOPS_KERNEL_FILE "kernels/random/draws.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// RandomGenerator::uniform in 32-bit words, which the compiler can vectorise.
template <class T>
void uniformRun(std::uint32_t root, std::uint32_t node, std::uint32_t first, int count, T* values) {
  for (int i = 0; i < count; ++i) {
    const std::uint32_t k = first + static_cast<std::uint32_t>(i) + 2;
    const std::uint32_t a = root | (k * (node + 24243287));
    const std::uint32_t b = node ^ (k * (a + 723829));
    const std::uint32_t mixed = 0x9E3779BBU * (a ^ b);
    const std::uint32_t bits = 5 * (mixed << 5 | mixed >> 27);
    values[i] = static_cast<T>(static_cast<std::int32_t>(bits >> 9)) * T{0x1p-23};
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

namespace sd::kernels {
namespace {

constexpr int kMaxDrawInputs = 2;
constexpr LongType kDrawCost = 2;

struct alignas(simd::kVectorBytes) DrawTile {
  std::byte bytes[kDrawTile * sizeof(double)];
};

void forEachDrawTile(LongType length, LongType cost, FunctionRef<void(LongType, LongType)> body) {
  parallel_for(length, grainFor(cost), [&](LongType begin, LongType end) {
    for (LongType first = begin; first < end; first += kDrawTile) {
      body(first, std::min(kDrawTile, end - first));
    }
  });
}

/// A vector from element `first` on. One with a single element repeats it.
Plane tailOf(const NDArray& vector, LongType first) {
  const LongType step = vector.lengthOf() == 1 ? 0 : vector.strideAt(0);
  const LongType stride = step * elementSize(vector.dataType());
  return {vector.bytes() + first * stride, vector.dataType(), 0, stride};
}

void storeTile(DrawTile& tile, DataType type, const NDArray& vector, LongType first,
               LongType count) {
  if (count == 0) return;
  convert(densePlane(tile.bytes, type, {1, count}), tailOf(vector, first), {1, count});
}

}  // namespace

void Draws::read(LongType first, LongType count, DataType type, void* values) const {
  dispatch<RealTypes>(type, [&]<class T>() {
    for (LongType done = 0; done < count; done += kDrawTile) {
      const int size = static_cast<int>(std::min(kDrawTile, count - done));
      T* run = static_cast<T*>(values) + done;
      const auto draw = NDOPS_FOR_TARGET(uniformRun<T>);
      draw(generator.rootState(), generator.nodeState(), first + done, size, run);

      if (isHalfPrecision(precision)) {
        std::uint16_t rounded[kDrawTile];
        convert(type, run, precision, rounded, size);
        convert(precision, rounded, type, run, size);
      }
    }
  });
}

double keepThreshold(double probability) {
  if (probability >= 1) return 2;

  const auto nearest = static_cast<float>(probability);
  return nearest < probability ? std::nextafter(nearest, 2.0F) : nearest;
}

void mapDraws(const MapKernel& kernel, const Draws& draws, Operands inputs, const NDArray& out,
              Constants constants) {
  require(inputs.size() <= kMaxDrawInputs, "a random formula has at most {} inputs",
          kMaxDrawInputs);
  const DataType type = computeType(out.dataType());
  const BoundFormula formula(kernel, type, constants);
  if (out.isEmpty()) return;

  NDArray vectors[kMaxDrawInputs];
  for (int k = 0; k < inputs.size(); ++k) {
    const LongType length = inputs[k].lengthOf();
    require(length == out.lengthOf() || length == 1, "expected {} elements or one, got shape {}",
            out.lengthOf(), inputs[k].dims());
    vectors[k] = views::reshape(inputs[k], {length});
  }

  const LongType cost = kDrawCost + kernel.signature.cost;
  fillByTiles(out, type, cost, [&](LongType first, LongType count, void* values) {
    DrawTile drawn;
    draws.read(first, count, type, drawn.bytes);

    Staging staging(1 + kMaxDrawInputs, kDrawTile);
    const std::byte* operands[1 + kMaxDrawInputs] = {drawn.bytes};
    unsigned repeated = 0;
    for (int k = 0; k < inputs.size(); ++k) {
      operands[1 + k] = staging.input(1 + k, tailOf(vectors[k], first), {1, count}, type, repeated);
    }
    auto* result = static_cast<std::byte*>(values);
    formula.run(operands, repeated, &result, count);
  });
}

void mapDrawPairs(const MapKernel& kernel, const Draws& draws, const NDArray& out,
                  Constants constants) {
  const DataType type = computeType(out.dataType());
  const BoundFormula formula(kernel, type, constants);
  if (out.isEmpty()) return;

  const LongType length = out.lengthOf();
  const LongType half = divideRoundingUp(length, 2);
  const ReshapedOutput vector(out, {length});
  forEachDrawTile(half, 2 * kDrawCost + kernel.signature.cost, [&](LongType first, LongType count) {
    DrawTile low;
    DrawTile high;
    draws.read(first, count, type, low.bytes);
    draws.read(half + first, count, type, high.bytes);

    std::byte* const tiles[] = {low.bytes, high.bytes};
    formula.run(tiles, 0, tiles, count);
    storeTile(low, type, vector.array(), first, count);
    storeTile(high, type, vector.array(), half + first, std::min(count, length - half - first));
  });
  vector.commit();
}

void fillByTiles(const NDArray& out, DataType type, LongType cost,
                 FunctionRef<void(LongType, LongType, void*)> fill) {
  if (out.isEmpty()) return;

  const ReshapedOutput vector(out, {out.lengthOf()});
  forEachDrawTile(out.lengthOf(), cost, [&](LongType first, LongType count) {
    const Plane target = tailOf(vector.array(), first);
    if (Staging::isDense(target, {1, count}, type)) return fill(first, count, target.data);

    DrawTile tile;
    fill(first, count, tile.bytes);
    storeTile(tile, type, vector.array(), first, count);
  });
  vector.commit();
}

}  // namespace sd::kernels

#endif
