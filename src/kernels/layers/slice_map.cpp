#include "kernels/layers/slice_map.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "kernels/elementwise/staging.h"
#include "kernels/moving/convert.h"
#include "kernels/reducing/slice_loops.h"

namespace sd::kernels {
namespace {

constexpr LongType kTileElements = 8192;

// Slices that lie across are taken in multiples of this: whole vectors on any target.
constexpr LongType kGroup = simd::kVectorBytes / sizeof(float);

// Many elements further apart than this would crowd into a few sets of the cache.
constexpr LongType kNearBytes = 1024;
constexpr LongType kFewElements = 32;

/// Three loops: over bands, over the evenly spaced slices of a band, and over a slice's elements.
struct SlicePlan {
  SlicePlan(Operands operands, AxisSet axes);

  LoopNest bands;
  LoopNest::Axis slices;
  LoopNest elements;
  LongType length;
  bool isAlong;
  LongType slicesPerTile;
  LongType tilesPerBand;
  bool hasOneValuePerSlice[kMaxOperands];
};

SlicePlan::SlicePlan(Operands operands, AxisSet axes)
    : bands(loopsOver(operands, axes.complement(operands[0].rankOf()))),
      slices(bands.axis(0)),
      elements(loopsOver(operands, axes)),
      length(elements.length()) {
  bands.removeInnermost();
  for (int k = 0; k < operands.size(); ++k) {
    hasOneValuePerSlice[k] = lengthAlong(operands[k].dims(), axes) == 1;
  }

  // Unlike prefersAlong, this needs whole vectors across, and judges a slice by its full length.
  const bool areElementsCloser =
      std::abs(elements.axis(0).strides[0]) <= std::abs(slices.strides[0]);
  isAlong = slices.size < kGroup || (areElementsCloser && length >= kGroup);

  const LongType fitting = kTileElements / length;
  const LongType groups =
      std::clamp<LongType>(fitting / kGroup, 1, divideRoundingUp(slices.size, kGroup));
  slicesPerTile = isAlong ? std::clamp<LongType>(fitting, 1, slices.size) : groups * kGroup;
  tilesPerBand = divideRoundingUp(slices.size, slicesPerTile);
}

/// Works through some of a plan's tiles on one thread.
class TileRunner {
 public:
  TileRunner(const SlicePlan& plan, Operands operands, int inputs, const double* constants)
      : plan_(plan),
        operands_(operands),
        inputs_(inputs),
        staging_(operands.size(), plan.slicesPerTile * plan.length),
        tile_{0, plan.length, plan.isAlong, operands.size(), {}, {}, constants} {}

  void run(SliceLoop loop, LongType begin, LongType end) {
    LoopNest::Cursor band(plan_.bands, begin / plan_.tilesPerBand);
    LongType first = begin % plan_.tilesPerBand * plan_.slicesPerTile;

    const bool joinsTiles = needsNoCopies();
    for (LongType index = begin; index < end;) {
      const LongType tiles = joinsTiles ? end - index : 1;
      tile_.slices = std::min(tiles * plan_.slicesPerTile, plan_.slices.size - first);
      index += divideRoundingUp(tile_.slices, plan_.slicesPerTile);

      std::byte* origins[kMaxOperands];
      for (int k = 0; k < operands_.size(); ++k) {
        origins[k] = operands_[k].bytes() + band.offset(k) + first * plan_.slices.strides[k];
        prepare(k, origins[k]);
      }

      loop(tile_);
      for (int k = inputs_; k < operands_.size(); ++k) {
        if (tile_.data[k] != origins[k]) transfer(k, origins[k]);
      }

      first += tile_.slices;
      if (first < plan_.slices.size) continue;
      first = 0;
      band.advance(1);
    }
  }

 private:
  LongType lengthOf(int k) const { return plan_.hasOneValuePerSlice[k] ? 1 : plan_.length; }

  bool isUsableInPlace(int k) const {
    if (operands_[k].dataType() != type_) return false;

    const LoopNest& elements = plan_.elements;
    if (!plan_.isAlong) {
      const bool suitsCache =
          plan_.length <= kFewElements || std::abs(elements.axis(0).strides[k]) <= kNearBytes;
      return plan_.slices.strides[k] == width_ && tile_.slices % kGroup == 0 &&
             elements.rank() <= 1 && suitsCache;
    }
    if (plan_.hasOneValuePerSlice[k]) return true;

    LongType denseStride = width_;
    for (int axis = 0; axis < elements.rank(); ++axis) {
      if (elements.axis(axis).strides[k] != denseStride) return false;
      denseStride *= elements.axis(axis).size;
    }
    return true;
  }

  /// If so, a tile needs no scratch, and may have any number of slices.
  bool needsNoCopies() const {
    for (int k = 0; k < operands_.size(); ++k) {
      if (!plan_.isAlong || !isUsableInPlace(k)) return false;
    }
    return true;
  }

  /// Points the tile at operand k where it lies, or else at a copy.
  void prepare(int k, std::byte* origin) {
    if (isUsableInPlace(k)) {
      const LoopNest::Axis& strided = plan_.isAlong ? plan_.slices : plan_.elements.axis(0);
      tile_.data[k] = origin;
      tile_.strides[k] = strided.strides[k] / width_;
      return;
    }

    tile_.data[k] = staging_.tile(k);
    tile_.strides[k] = plan_.isAlong ? lengthOf(k) : plan_.slicesPerTile;

    // A broadcast input needs staging only once.
    const Staged wanted = {origin, tile_.slices};
    if (k >= inputs_ || staged_[k] == wanted) return;
    staged_[k] = wanted;

    if (!plan_.isAlong && tile_.slices % kGroup != 0) {
      std::memset(tile_.data[k], 0, plan_.slicesPerTile * lengthOf(k) * width_);
    }
    transfer(k, origin);
  }

  /// Copies an input into the tile, or an output out of it.
  void transfer(int k, std::byte* origin) const {
    const LongType stride = tile_.strides[k] * width_;
    const Plane copy = plan_.isAlong ? Plane{tile_.data[k], type_, stride, width_}
                                     : Plane{tile_.data[k], type_, width_, stride};
    const LoopNest::Axis& inner = plan_.elements.axis(0);
    const LongType run = std::min(inner.size, lengthOf(k));

    LoopNest::Cursor cursor(plan_.elements, 0);
    for (LongType done = 0; done < lengthOf(k); done += run, cursor.advance(run)) {
      Plane source = {origin + cursor.offset(k), operands_[k].dataType(), plan_.slices.strides[k],
                      inner.strides[k]};
      Plane target = copy.from(0, done);
      if (k >= inputs_) std::swap(source, target);

      if (plan_.isAlong) {
        convert(source, target, {tile_.slices, run});
      } else {
        convert(source.transposed(), target.transposed(), {run, tile_.slices});
      }
    }
  }

  struct Staged {
    bool operator==(const Staged&) const = default;

    const std::byte* origin;
    LongType slices;
  };

  const SlicePlan& plan_;
  Operands operands_;
  int inputs_;
  Staging staging_;
  SliceTile tile_;
  Staged staged_[kMaxOperands] = {};
  const DataType type_ = computeType(operands_[0].dataType());
  const LongType width_ = elementSize(type_);
};

}  // namespace

void mapSlices(const SliceKernel& kernel, AxisSet axes, Operands inputs, Operands outputs,
               Constants constants) {
  const DataType type = inputs[0].dataType();
  require(isFloat(type), "dtype {} is not supported", type);
  if (inputs[0].isEmpty()) {
    for (int k = 0; k < outputs.size(); ++k) {
      if (!outputs[k].isEmpty()) outputs[k].nullify();
    }
    return;
  }

  Operands::Entry entries[kMaxOperands];
  for (int k = 0; k < inputs.size(); ++k) entries[k] = inputs[k];
  for (int k = 0; k < outputs.size(); ++k) entries[inputs.size() + k] = outputs[k];
  const Operands operands(entries, inputs.size() + outputs.size());
  for (int k = 0; k < operands.size(); ++k) {
    requireBroadcastsTo(operands[k], inputs[0].dims());
    operands[k].checkedBytes();
  }

  const SlicePlan plan(operands, axes);
  const SliceLoop loop = (type == DOUBLE ? kernel.forDouble : kernel.forFloat).current();
  const LongType grain = grainFor(plan.slicesPerTile * plan.length * kernel.cost);
  parallel_for(plan.bands.length() * plan.tilesPerBand, grain, [&](LongType begin, LongType end) {
    TileRunner(plan, operands, inputs.size(), constants.data()).run(loop, begin, end);
  });
}

}  // namespace sd::kernels
