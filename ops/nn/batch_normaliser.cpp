#include "ops/nn/batch_normaliser.h"

#include "formulas/arithmetic.h"
#include "formulas/batch_norm.h"
#include "kernels/elementwise/channel_affine.h"
#include "kernels/elementwise/map.h"

namespace sd::ops {

void BatchNormaliser::apply(const NDArray& y) const {
  const DataType type = computeType(x.dataType());
  const NDArray scale =
      kernels::mapped(formula::batchNormScale, {variance, gammaOrOne(type)}, {epsilon}, type);
  const NDArray offset = beta != nullptr ? channels.aligned(*beta) : NDArray::scalar(0, type);
  kernels::transformChannels(x, {channels.aligned(mean), channels.aligned(scale), offset},
                             channels.otherAxes(), y);
}

void BatchNormaliser::differentiate(const NDArray& g, Statistics statistics,
                                    const Gradients& gradients) const {
  const DataType type = computeType(x.dataType());
  const AxisSet batch = channels.otherAxes();
  const auto perChannel = [&] { return NDArray::uninitialized(Shape(type, mean.dims())); };

  const NDArray centre = channels.aligned(mean);
  const NDArray drift = perChannel();
  const NDArray dBeta = perChannel();
  const NDArray covariance = perChannel();
  kernels::sumChannelsWithGradient(x, centre, g, batch, {drift, dBeta, covariance});

  const NDArray scale = perChannel();
  const NDArray dMean = perChannel();
  const NDArray dVariance = perChannel();
  const NDArray dGamma = perChannel();
  kernels::map(formula::batchNormPartials, {variance, gammaOrOne(type), dBeta, covariance},
               {scale, dMean, dVariance, dGamma}, {epsilon}, type);

  if (statistics == Statistics::Independent) {
    kernels::map(formula::multiply, {g, channels.aligned(scale)}, {gradients.x}, {}, type);
  } else {
    const NDArray slope = perChannel();
    const NDArray offset = perChannel();
    const NDArray meanG = perChannel();
    kernels::map(formula::batchNormFeedback, {drift, dBeta, dVariance}, {slope, offset, meanG},
                 {1 / static_cast<double>(lengthAlong(x.dims(), batch))});
    kernels::transformChannelsWithGradient(
        x, {centre, channels.aligned(slope), channels.aligned(offset)}, g, channels.aligned(meanG),
        channels.aligned(scale), batch, gradients.x);
    dMean.nullify();
    dVariance.nullify();
  }

  if (gradients.mean != nullptr) gradients.mean->assign(dMean);
  if (gradients.variance != nullptr) gradients.variance->assign(dVariance);
  if (gradients.gamma != nullptr) gradients.gamma->assign(dGamma);
  if (gradients.beta != nullptr) gradients.beta->assign(dBeta);
}

}  // namespace sd::ops
