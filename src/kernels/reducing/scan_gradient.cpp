#include "kernels/moving/dense.h"
#include "kernels/reducing/scan.h"
#include "kernels/reducing/slice_walk.h"
#include "ndops/dispatch.h"
#include "ndops/views.h"

namespace sd::kernels {
namespace {

/// Element k's gradient is the product of those before it, times a sum over the results that hold
/// it, which Horner's rule gives. Nothing is divided, so zeros need no care.
template <class T>
void productGradientOfRow(const T* x, const T* g, T* gradX, LongType count, bool isExclusive) {
  double later = 0;
  for (LongType k = count - 1; k >= 0; --k) {
    const double sum = isExclusive ? later : later + g[k];
    gradX[k] = static_cast<T>(sum);
    later = isExclusive ? g[k] + x[k] * sum : x[k] * sum;
  }

  double before = 1;
  for (LongType k = 0; k < count; ++k) {
    gradX[k] = static_cast<T>(gradX[k] * before);
    before *= x[k];
  }
}

void productGradient(bool isExclusive, const NDArray& x, const NDArray& grad, AxisSet axes,
                     const NDArray& gradX) {
  const DataType type = computeType(gradX.dataType());
  const NDArray xRows = contiguous(views::moveToBack(x, axes), type);
  const NDArray gRows = contiguous(views::moveToBack(grad, axes), type);
  const DenseOutput result(views::moveToBack(gradX, axes), type);
  const LongType length = sliceLength(x, axes);

  dispatch<RealTypes>(type, [&]<class T>() {
    parallel_for(x.lengthOf() / length, grainFor(16 * length), [&](LongType begin, LongType end) {
      for (LongType first = begin * length; first < end * length; first += length) {
        productGradientOfRow(xRows.data<T>() + first, gRows.data<T>() + first,
                             result.data<T>() + first, length, isExclusive);
      }
    });
  });
  result.commit();
}

}  // namespace

void scanGradient(Running total, ScanMode mode, const NDArray& x, const NDArray& grad, AxisSet axes,
                  const NDArray& gradX) {
  if (x.isEmpty()) return;

  if (total == Running::Sum) {
    scan(total, {mode.isExclusive, !mode.isReversed}, grad, axes, gradX);
  } else if (mode.isReversed) {
    productGradient(mode.isExclusive, reversedSlices(x, axes), reversedSlices(grad, axes), axes,
                    reversedSlices(gradX, axes));
  } else {
    productGradient(mode.isExclusive, x, grad, axes, gradX);
  }
}

}  // namespace sd::kernels
