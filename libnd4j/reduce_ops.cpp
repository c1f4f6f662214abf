// The C functions of the numbered reductions. Their sub-array shapes and offsets only repeat what
// the axes say, and are ignored.
#include "abi.h"
#include "data_buffer.h"
#include "ndops/numbered_ops.h"
#include "numbered/all_pairs.h"

namespace sd::libnd4j {
namespace {

using Info = const LongType*;

/// No axes are passed: all of x goes into the first element of z.
constexpr Passed kWhole = {nullptr, nullptr};

NDArray resultArray(Passed z, bool isWhole) {
  NDArray result = writableArray(z.buffer, z.info, "z");
  if (isWhole && result.lengthOf() > 1) return result.view(Shape::scalar(result.dataType()));
  return result;
}

/// A result of one element stands for the whole array, whatever the axes.
AxisSet reducedAxes(Passed axes, const NDArray& x, const NDArray& z) {
  const bool isWhole = axes.info == nullptr || z.lengthOf() == 1;
  return isWhole ? AxisSet::all(x.rankOf()) : axesAt(axes.buffer, axes.info, x.rankOf());
}

/// Calls `apply(x, z, axes)`.
template <class Apply>
void reduceWith(Passed x, Passed z, Passed axes, const Apply& apply) noexcept {
  guarded([&] {
    const NDArray input = validArray(x.buffer, x.info, "x");
    const NDArray result = resultArray(z, axes.info == nullptr);
    if (!result.isEmpty()) apply(input, result, reducedAxes(axes, input, result));
  });
}

void runReduce(ReduceOp op, Passed x, const void* extras, Passed z, Passed axes) noexcept {
  reduceWith(x, z, axes, [&](const NDArray& input, const NDArray& result, AxisSet reduced) {
    const NDArray& model = std::holds_alternative<reduce::FloatOps>(op) ? result : input;
    numbered::applyReduce(op, input, result, reduced, {extras, model.dataType()});
  });
}

void runIndexReduce(indexreduce::Ops op, Passed x, const void* extras, Passed z,
                    Passed axes) noexcept {
  reduceWith(x, z, axes, [&](const NDArray& input, const NDArray& result, AxisSet reduced) {
    numbered::applyIndexReduce(op, input, result, reduced, {extras, input.dataType()});
  });
}

void runVariance(variance::Ops op, Passed x, Passed z, Passed axes, bool biasCorrected) noexcept {
  reduceWith(x, z, axes, [&](const NDArray& input, const NDArray& result, AxisSet reduced) {
    numbered::applyVariance(op, input, result, reduced, biasCorrected);
  });
}

void runReduce3(reduce3::Ops op, Passed x, const void* extras, Passed y, Passed z,
                Passed axes) noexcept {
  guarded([&] {
    const bool isWhole = axes.info == nullptr;
    const NDArray first = validArray(x.buffer, x.info, "x");
    const NDArray second = validArray(y.buffer, y.info, "y");
    const NDArray result = resultArray(z, isWhole);
    if (result.isEmpty()) return;

    // The whole-array calls pass two unused values before epsilon.
    const auto* parameters = static_cast<const std::byte*>(extras);
    if (isWhole && parameters != nullptr)
      parameters += LongType{2} * elementSize(result.dataType());

    const NDArray& longer = second.lengthOf() > first.lengthOf() ? second : first;
    numbered::applyReduce3(op, first, second, result, reducedAxes(axes, longer, result),
                           {parameters, result.dataType()});
  });
}

}  // namespace

LIBND4J_API void execReduceSame(Ignored, reduce::SameOps op, const BufferHandle* x, Info xInfo,
                                Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, kWhole);
}

LIBND4J_API void execReduceSame2(Ignored, reduce::SameOps op, const BufferHandle* x, Info xInfo,
                                 Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                 Ignored, const BufferHandle* axes, Info axesInfo, Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, {axes, axesInfo});
}

LIBND4J_API void execReduceFloat(Ignored, reduce::FloatOps op, const BufferHandle* x, Info xInfo,
                                 Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                 Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, kWhole);
}

LIBND4J_API void execReduceFloat2(Ignored, reduce::FloatOps op, const BufferHandle* x, Info xInfo,
                                  Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                  Ignored, const BufferHandle* axes, Info axesInfo, Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, {axes, axesInfo});
}

LIBND4J_API void execReduceBool(Ignored, reduce::BoolOps op, const BufferHandle* x, Info xInfo,
                                Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, kWhole);
}

LIBND4J_API void execReduceBool2(Ignored, reduce::BoolOps op, const BufferHandle* x, Info xInfo,
                                 Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                 Ignored, const BufferHandle* axes, Info axesInfo, Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, {axes, axesInfo});
}

LIBND4J_API void execReduceLong(Ignored, reduce::LongOps op, const BufferHandle* x, Info xInfo,
                                Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, kWhole);
}

LIBND4J_API void execReduceLong2(Ignored, reduce::LongOps op, const BufferHandle* x, Info xInfo,
                                 Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                 Ignored, const BufferHandle* axes, Info axesInfo, Ignored) {
  runReduce(op, {x, xInfo}, extras, {z, zInfo}, {axes, axesInfo});
}

LIBND4J_API void execIndexReduceScalar(Ignored, indexreduce::Ops op, const BufferHandle* x,
                                       Info xInfo, Ignored, const void* extras,
                                       const BufferHandle* z, Info zInfo, Ignored) {
  runIndexReduce(op, {x, xInfo}, extras, {z, zInfo}, kWhole);
}

LIBND4J_API void execIndexReduce(Ignored, indexreduce::Ops op, const BufferHandle* x, Info xInfo,
                                 Ignored, const void* extras, const BufferHandle* z, Info zInfo,
                                 Ignored, const BufferHandle* axes, Info axesInfo, Ignored) {
  runIndexReduce(op, {x, xInfo}, extras, {z, zInfo}, {axes, axesInfo});
}

LIBND4J_API void execReduce3(Ignored, reduce3::Ops op, const BufferHandle* x, Info xInfo, Ignored,
                             const void* extras, const BufferHandle* y, Info yInfo, Ignored,
                             const BufferHandle* z, Info zInfo, Ignored) {
  runReduce3(op, {x, xInfo}, extras, {y, yInfo}, {z, zInfo}, kWhole);
}

LIBND4J_API void execReduce3Scalar(Ignored, reduce3::Ops op, const BufferHandle* x, Info xInfo,
                                   Ignored, const void* extras, const BufferHandle* y, Info yInfo,
                                   Ignored, const BufferHandle* z, Info zInfo, Ignored) {
  runReduce3(op, {x, xInfo}, extras, {y, yInfo}, {z, zInfo}, kWhole);
}

LIBND4J_API void execReduce3Tad(Ignored, reduce3::Ops op, const BufferHandle* x, Info xInfo,
                                Ignored, const void* extras, const BufferHandle* y, Info yInfo,
                                Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                const BufferHandle* axes, Info axesInfo, Ignored, Ignored, Ignored,
                                Ignored, Ignored) {
  runReduce3(op, {x, xInfo}, extras, {y, yInfo}, {z, zInfo}, {axes, axesInfo});
}

LIBND4J_API void execReduce3All(Ignored, reduce3::Ops op, const BufferHandle* x, Info xInfo,
                                Ignored, const void* extras, const BufferHandle* y, Info yInfo,
                                Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                const BufferHandle* axes, Info axesInfo, Ignored, Ignored, Ignored,
                                Ignored, Ignored) {
  guarded([&] {
    const NDArray first = validArray(x, xInfo, "x");
    const NDArray second = validArray(y, yInfo, "y");
    const NDArray result = writableArray(z, zInfo, "z");
    numbered::applyReduce3ToAllPairs(op, first, axesAt(axes, axesInfo, first.rankOf()), second,
                                     axesAt(axes, axesInfo, second.rankOf()), result,
                                     {extras, result.dataType()});
  });
}

LIBND4J_API void execSummaryStats(Ignored, variance::Ops op, const BufferHandle* x, Info xInfo,
                                  Ignored, const void* /*extras*/, const BufferHandle* z,
                                  Info zInfo, Ignored, bool biasCorrected) {
  runVariance(op, {x, xInfo}, {z, zInfo}, kWhole, biasCorrected);
}

LIBND4J_API void execSummaryStatsScalar(Ignored, variance::Ops op, const BufferHandle* x,
                                        Info xInfo, Ignored, const void* /*extras*/,
                                        const BufferHandle* z, Info zInfo, Ignored,
                                        bool biasCorrected) {
  runVariance(op, {x, xInfo}, {z, zInfo}, kWhole, biasCorrected);
}

LIBND4J_API void execSummaryStatsTad(Ignored, variance::Ops op, const BufferHandle* x, Info xInfo,
                                     Ignored, const void* /*extras*/, const BufferHandle* z,
                                     Info zInfo, Ignored, const BufferHandle* axes, Info axesInfo,
                                     Ignored, bool biasCorrected, Ignored, Ignored) {
  runVariance(op, {x, xInfo}, {z, zInfo}, {axes, axesInfo}, biasCorrected);
}

}  // namespace sd::libnd4j
