// Sums and means of dense buffers, as data-parallel training exchanges them.
#include <vector>

#include "abi.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/copy.h"
#include "tads.h"

namespace sd::libnd4j {
namespace {

using Info = const LongType*;

std::vector<NDArray> termsAt(void* const* buffers, Info info, int count, LongType length) {
  require(count > 0 && buffers != nullptr, "there are no arrays to combine");

  const DataType type = Shape(info).dataType();
  std::vector<NDArray> terms;
  terms.reserve(count);
  for (int k = 0; k < count; ++k) terms.push_back(vectorOver(buffers[k], type, length, "a term"));
  return terms;
}

/// Kept apart from the result, which may be one of the terms and may be too narrow for the sum.
NDArray sumOf(const std::vector<NDArray>& terms) {
  NDArray sum = terms[0].cast(computeType(terms[0].dataType()));
  for (std::size_t k = 1; k < terms.size(); ++k) kernels::map(formula::add, {sum, terms[k]}, {sum});
  return sum;
}

NDArray resultAt(void* z, Info info, LongType length) {
  const Shape shape(info);
  require(shape.length() == length, "a result of shape {} cannot hold {} elements", shape.dims(),
          length);
  return vectorOver(z, shape.dataType(), length, "the result");
}

}  // namespace

/// The mean goes into z unless that is null, and into every x if `propagate` is set.
LIBND4J_API void average(Ignored, void* const* x, Info xInfo, Ignored, Ignored, void* z, Info zInfo,
                         Ignored, Ignored, int count, LongType length, bool propagate) {
  guarded([&] {
    const std::vector<NDArray> terms = termsAt(x, xInfo, count, length);
    const NDArray mean = sumOf(terms);
    kernels::map(formula::quotient, {mean, NDArray::scalar(count)}, {mean}, {},
                 mean.isR() ? mean.dataType() : DOUBLE);

    if (z != nullptr) kernels::copy(mean, resultAt(z, zInfo, length));
    if (propagate) {
      for (const NDArray& term : terms) kernels::copy(mean, term);
    }
  });
}

LIBND4J_API void accumulate(Ignored, void* const* x, Info xInfo, Ignored, Ignored, void* z,
                            Info zInfo, Ignored, Ignored, int count, LongType length) {
  guarded([&] {
    const NDArray result = resultAt(z, zInfo, length);
    kernels::map(formula::add, {sumOf(termsAt(x, xInfo, count, length)), result}, {result});
  });
}

}  // namespace sd::libnd4j
