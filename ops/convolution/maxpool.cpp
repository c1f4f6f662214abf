#include "ops/common/dtype_rules.h"
#include "ops/convolution/pooling.h"

namespace sd::ops {

POOLING_OP_IMPL(maxpool2d, 9, allowNumberTypes, 2, PoolingKind::Max) {
  op.summary("The maximum of each window. It skips padding, and NaN unless there is nothing else.");
  describePooling(op, 2, PoolingKind::Max);
  op.gradient("maxpool2d_bp").onnx("MaxPool").tensorflow("MaxPool");
}

DECLARE_SYN(MaxPool2D, maxpool2d);
DECLARE_SYN(MaxPool, maxpool2d);
DECLARE_SYN(maxpool, maxpool2d);

POOLING_GRADIENT_OP_IMPL(maxpool2d_bp, 9, 2, PoolingKind::Max) {
  op.summary("The gradient of maxpool2d.");
  describePoolingGradient(op, 2, PoolingKind::Max);
}

DECLARE_SYN(MaxPool2D_bp, maxpool2d_bp);
DECLARE_SYN(MaxPool_bp, maxpool2d_bp);

POOLING_OP_IMPL(maxpool3dnew, 14, allowAnyFloats, 3, PoolingKind::Max) {
  op.summary("As maxpool2d along three axes.");
  describePooling(op, 3, PoolingKind::Max);
  op.gradient("maxpool3dnew_bp").tensorflow("MaxPool3D");
}

POOLING_GRADIENT_OP_IMPL(maxpool3dnew_bp, 14, 3, PoolingKind::Max) {
  op.summary("The gradient of maxpool3dnew.");
  describePoolingGradient(op, 3, PoolingKind::Max);
}

}  // namespace sd::ops
