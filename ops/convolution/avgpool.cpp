#include "ops/convolution/pooling.h"

namespace sd::ops {

POOLING_OP_IMPL(avgpool2d, 10, allowAnyFloats, 2, PoolingKind::Mean) {
  op.summary("The mean of each window.");
  describePooling(op, 2, PoolingKind::Mean);
  op.gradient("avgpool2d_bp").onnx("AveragePool").tensorflow("AvgPool");
}

DECLARE_SYN(AvgPool2D, avgpool2d);
DECLARE_SYN(AvgPool, avgpool2d);
DECLARE_SYN(avgpool, avgpool2d);

POOLING_GRADIENT_OP_IMPL(avgpool2d_bp, 10, 2, PoolingKind::Mean) {
  op.summary("The gradient of avgpool2d.");
  describePoolingGradient(op, 2, PoolingKind::Mean);
}

POOLING_OP_IMPL(avgpool3dnew, 14, allowAnyFloats, 3, PoolingKind::Mean) {
  op.summary("As avgpool2d along three axes.");
  describePooling(op, 3, PoolingKind::Mean);
  op.gradient("avgpool3dnew_bp").tensorflow("AvgPool3D");
}

POOLING_GRADIENT_OP_IMPL(avgpool3dnew_bp, 14, 3, PoolingKind::Mean) {
  op.summary("The gradient of avgpool3dnew.");
  describePoolingGradient(op, 3, PoolingKind::Mean);
}

}  // namespace sd::ops
