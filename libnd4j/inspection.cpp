#include <cmath>
#include <span>

#include "abi.h"
#include "kernels/moving/dense.h"
#include "kernels/reducing/moments.h"
#include "kernels/reducing/reduce.h"
#include "tads.h"

namespace sd::libnd4j {

struct Statistics {
  double min, max, mean, deviation;
  LongType zeros, positives, negatives, infinities, nans;
};

/// The extremes leave NaN out. The deviation is the population's.
LIBND4J_API void inspectArray(Ignored, void* data, const LongType* info, Ignored, Ignored,
                              Statistics* result) {
  guarded([&] {
    Statistics& statistics = checked(result, "place for the statistics") = {};
    const NDArray x = kernels::contiguous(arrayOver(data, info, "the array"), DOUBLE);
    if (x.isEmpty()) return;

    const AxisSet all = AxisSet::all(x.rankOf());
    const auto into = [](double& field) { return NDArray(&field, Shape::scalar(DOUBLE)); };
    const NDArray mean = into(statistics.mean);
    kernels::reduce(kernels::Fold::MinNumber, x, all, into(statistics.min));
    kernels::reduce(kernels::Fold::MaxNumber, x, all, into(statistics.max));
    kernels::moments(x, all, {.isRooted = true}, into(statistics.deviation), &mean);

    for (const double value : std::span(x.data<double>(), x.lengthOf())) {
      statistics.zeros += value == 0 ? 1 : 0;
      statistics.positives += value > 0 ? 1 : 0;
      statistics.negatives += value < 0 ? 1 : 0;
      statistics.infinities += std::isinf(value) ? 1 : 0;
      statistics.nans += std::isnan(value) ? 1 : 0;
    }
  });
}

}  // namespace sd::libnd4j
