// The C functions of the numbered ops that work element by element. Their sub-array shapes and
// offsets only repeat what the axes say, and are ignored.
#include "abi.h"
#include "data_buffer.h"
#include "ndops/numbered_ops.h"
#include "numbered/scalar_per_slice.h"

namespace sd::libnd4j {
namespace {

using Info = const LongType*;

void transformWith(TransformOp op, Passed x, Passed z, const void* extras) noexcept {
  guarded([&] {
    const NDArray input = validArray(x.buffer, x.info, "x");
    numbered::applyTransform(op, input, writableArray(z.buffer, z.info, "z"),
                             {extras, input.dataType()});
  });
}

template <class Op, class Apply>
void combineWith(const Apply& apply, Op op, Passed x, Passed y, Passed z,
                 const void* extras) noexcept {
  guarded([&] {
    const NDArray input = validArray(x.buffer, x.info, "x");
    apply(op, input, validArray(y.buffer, y.info, "the second operand"),
          writableArray(z.buffer, z.info, "z"), {extras, input.dataType()});
  });
}

template <class Op, class Apply>
void combineAlong(const Apply& apply, Op op, Passed x, Passed y, Passed z, Passed axes,
                  const void* extras) noexcept {
  const auto applyWithAxes = [&](Op number, const NDArray& first, const NDArray& second,
                                 const NDArray& result, numbered::Extras parameters) {
    if (first.isEmpty()) return;
    apply(number, first, second, result, axesAt(axes.buffer, axes.info, first.rankOf()),
          parameters);
  };
  combineWith(applyWithAxes, op, x, y, z, extras);
}

}  // namespace

LIBND4J_API void execTransformSame(Ignored, transform::SameOps op, const BufferHandle* x,
                                   Info xInfo, Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                   const void* extras) {
  transformWith(op, {x, xInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execTransformStrict(Ignored, transform::StrictOps op, const BufferHandle* x,
                                     Info xInfo, Ignored, const BufferHandle* z, Info zInfo,
                                     Ignored, const void* extras) {
  transformWith(op, {x, xInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execTransformFloat(Ignored, transform::FloatOps op, const BufferHandle* x,
                                    Info xInfo, Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                    const void* extras) {
  transformWith(op, {x, xInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execTransformBool(Ignored, transform::BoolOps op, const BufferHandle* x,
                                   Info xInfo, Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                   const void* extras) {
  transformWith(op, {x, xInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execTransformAny(Ignored, transform::AnyOps op, const BufferHandle* x, Info xInfo,
                                  Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                  const void* extras) {
  transformWith(op, {x, xInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execScalar(Ignored, scalar::Ops op, const BufferHandle* x, Info xInfo, Ignored,
                            const BufferHandle* z, Info zInfo, Ignored, const BufferHandle* y,
                            Info yInfo, Ignored, const void* extras) {
  combineWith(numbered::applyScalar, op, {x, xInfo}, {y, yInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execScalarBool(Ignored, scalar::BoolOps op, const BufferHandle* x, Info xInfo,
                                Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                const BufferHandle* y, Info yInfo, Ignored, const void* extras) {
  combineWith(numbered::applyScalar, op, {x, xInfo}, {y, yInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execScalarTad(Ignored, scalar::Ops op, const BufferHandle* x, Info xInfo, Ignored,
                               const BufferHandle* z, Info zInfo, Ignored, const BufferHandle* y,
                               Info yInfo, Ignored, const void* extras, const BufferHandle* axes,
                               Info axesInfo, Ignored, Ignored, Ignored, Ignored, Ignored) {
  combineAlong(numbered::applyScalarPerSlice, op, {x, xInfo}, {y, yInfo}, {z, zInfo},
               {axes, axesInfo}, extras);
}

LIBND4J_API void execScalarBoolTad(Ignored, scalar::BoolOps op, const BufferHandle* x, Info xInfo,
                                   Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                   const BufferHandle* y, Info yInfo, Ignored, const void* extras,
                                   const BufferHandle* axes, Info axesInfo, Ignored, Ignored,
                                   Ignored, Ignored, Ignored) {
  combineAlong(numbered::applyScalarPerSlice, op, {x, xInfo}, {y, yInfo}, {z, zInfo},
               {axes, axesInfo}, extras);
}

LIBND4J_API void execPairwiseTransform(Ignored, pairwise::Ops op, const BufferHandle* x, Info xInfo,
                                       Ignored, const BufferHandle* y, Info yInfo, Ignored,
                                       const BufferHandle* z, Info zInfo, Ignored,
                                       const void* extras) {
  combineWith(numbered::applyPairwise, op, {x, xInfo}, {y, yInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execPairwiseTransformBool(Ignored, pairwise::BoolOps op, const BufferHandle* x,
                                           Info xInfo, Ignored, const BufferHandle* y, Info yInfo,
                                           Ignored, const BufferHandle* z, Info zInfo, Ignored,
                                           const void* extras) {
  combineWith(numbered::applyPairwise, op, {x, xInfo}, {y, yInfo}, {z, zInfo}, extras);
}

LIBND4J_API void execBroadcast(Ignored, broadcast::Ops op, const BufferHandle* x, Info xInfo,
                               Ignored, const BufferHandle* y, Info yInfo, Ignored,
                               const BufferHandle* z, Info zInfo, Ignored, const BufferHandle* axes,
                               Info axesInfo, Ignored) {
  combineAlong(numbered::applyAlongAxes, op, {x, xInfo}, {y, yInfo}, {z, zInfo}, {axes, axesInfo},
               nullptr);
}

LIBND4J_API void execBroadcastBool(Ignored, broadcast::BoolOps op, const BufferHandle* x,
                                   Info xInfo, Ignored, const BufferHandle* y, Info yInfo, Ignored,
                                   const BufferHandle* z, Info zInfo, Ignored, const void* extras,
                                   const BufferHandle* axes, Info axesInfo, Ignored) {
  combineAlong(numbered::applyAlongAxes, op, {x, xInfo}, {y, yInfo}, {z, zInfo}, {axes, axesInfo},
               extras);
}

}  // namespace sd::libnd4j
