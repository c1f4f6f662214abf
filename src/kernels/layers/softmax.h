// softmax and its kin, over the slices along `axes`. The arrays may have any strides and dtypes.
// One "for each slice" has the dimensions of the others, but size 1 on `axes`.
#pragma once

#include "ndops/dims.h"
#include "ndops/ndarray.h"

namespace sd::kernels {

// In these five the output may be one of the inputs.

void softmax(const NDArray& x, AxisSet axes, const NDArray& y);
void logSoftmax(const NDArray& x, AxisSet axes, const NDArray& y);
void softmaxGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx);
void logSoftmaxGradient(const NDArray& x, const NDArray& g, AxisSet axes, const NDArray& dx);

/// As softmaxGradient, from y = softmax(x).
void softmaxGradientFromOutput(const NDArray& y, const NDArray& g, AxisSet axes, const NDArray& dx);

/// For each slice, the two numbers with which logSoftmax(x) = (x - top) - logTotal.
void softmaxNormalisers(const NDArray& x, AxisSet axes, const NDArray& top,
                        const NDArray& logTotal);

/// For each slice, -Σ label logSoftmax(logits), after the share `smoothing` of each label has been
/// replaced by 1 / classes. A label of 0 adds nothing, even where its logit is -infinity.
void softmaxCrossEntropy(const NDArray& logits, const NDArray& labels, double smoothing,
                         AxisSet axes, const NDArray& losses);

/// `g` has a value for each slice. The losses come at no extra cost.
void softmaxCrossEntropyGradient(const NDArray& logits, const NDArray& labels, const NDArray& g,
                                 double smoothing, AxisSet axes, const NDArray& dLogits,
                                 const NDArray& dLabels, const NDArray& losses);

}  // namespace sd::kernels
