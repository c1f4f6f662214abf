#include "ops/convolution/pooling.h"

namespace sd::ops {

POOLING_OP_IMPL(pnormpool2d, 10, allowAnyFloats, 2, PoolingKind::Norm) {
  op.summary("The p-norm of each window.");
  describePooling(op, 2, PoolingKind::Norm);
  op.gradient("pnormpool2d_bp").onnx("LpPool");
}

DECLARE_SYN(PnormPool2D, pnormpool2d);
DECLARE_SYN(PnormPool, pnormpool2d);
DECLARE_SYN(pnormpool, pnormpool2d);

POOLING_GRADIENT_OP_IMPL(pnormpool2d_bp, 10, 2, PoolingKind::Norm) {
  op.summary("The gradient of pnormpool2d.");
  describePoolingGradient(op, 2, PoolingKind::Norm);
  op.optionalFloatArg("unused_epsilon");
}

}  // namespace sd::ops
