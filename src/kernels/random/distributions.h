// Filling arrays with random samples. Element e, in row-major order, depends only on the
// generator's state and on e, so any number of threads gives the same array. The caller advances
// the generator.
#pragma once

#include "ndops/ndarray.h"
#include "ndops/random_generator.h"

namespace sd::kernels {

/// For floats. As in libnd4j, every step is rounded to the dtype of `out`.
void fillUniform(const graph::RandomGenerator& generator, double low, double high,
                 const NDArray& out);

/// In [low, high), which are scalars of the integer dtype of `out`.
void fillUniformIntegers(const graph::RandomGenerator& generator, const NDArray& low,
                         const NDArray& high, const NDArray& out);

void fillNormal(const graph::RandomGenerator& generator, double mean, double deviation,
                const NDArray& out);

/// As fillNormal, but a value more than two deviations from the mean is drawn again.
void fillTruncatedNormal(const graph::RandomGenerator& generator, double mean, double deviation,
                         const NDArray& out);

void fillBernoulli(const graph::RandomGenerator& generator, double probability, const NDArray& out);

void fillExponential(const graph::RandomGenerator& generator, double rate, const NDArray& out);

/// `shapes` and `rates` have equal dimensions, and repeat as often as `out` needs.
void fillGamma(const graph::RandomGenerator& generator, const NDArray& shapes, const NDArray& rates,
               const NDArray& out);

/// `means` repeats as often as `out` needs. A negative mean gives 0.
void fillPoisson(const graph::RandomGenerator& generator, const NDArray& means, const NDArray& out);

/// Counts of successes. `probabilities` is broadcast to [elements of `out`, trials].
void fillBinomial(const graph::RandomGenerator& generator, LongType trials,
                  const NDArray& probabilities, const NDArray& out);

/// Picks among `values`. The last also gets whatever the probabilities lack of 1.
void fillChoices(const graph::RandomGenerator& generator, const NDArray& values,
                 const NDArray& probabilities, const NDArray& out);

/// Fills each row of `classes` with indices into that row of the matrix `logits`.
void fillCategorical(const graph::RandomGenerator& generator, const NDArray& logits,
                     const NDArray& classes);

}  // namespace sd::kernels
