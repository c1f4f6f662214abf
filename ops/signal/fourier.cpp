#include "ops/signal/fourier.h"

#include <algorithm>
#include <array>
#include <bit>
#include <complex>
#include <numbers>

#include "kernels/moving/dense.h"
#include "kernels/signal/butterflies.h"
#include "ndops/dispatch.h"
#include "ndops/memory_pool.h"
#include "ndops/parallel.h"

namespace sd::ops::fourier {
namespace {

constexpr std::array kRadices = {2, 3, 5, 7, 11, 13, 17, kernels::kLargestRadix};

/// Rows are transformed this many at a time, with a vector lane for each.
constexpr LongType kMostLanes = 16;

bool hasSmallFactors(LongType length) {
  for (const int radix : kRadices) {
    while (length % radix == 0) length /= radix;
  }
  return length == 1;
}

/// Several rows of complex zeros, and the scratch to transform them.
template <class T>
struct Batch {
  Batch(LongType size, LongType rows) : width(rows), memory(4 * size * rows) {
    T* first = memory.data();
    values = {first, first + size * rows};
    scratch = {first + 2 * size * rows, first + 3 * size * rows};
  }

  std::complex<T> at(LongType k, LongType row) const {
    return {values.real[k * width + row], values.imaginary[k * width + row]};
  }

  void set(LongType k, LongType row, std::complex<T> value) {
    values.real[k * width + row] = value.real();
    values.imaginary[k * width + row] = value.imag();
  }

  void multiplyBy(const PoolVector<std::complex<T>>& factors) {
    for (LongType k = 0; k < std::ssize(factors); ++k) {
      for (LongType row = 0; row < width; ++row) set(k, row, at(k, row) * factors[k]);
    }
  }

  /// Doing so before and after makes a transform its inverse.
  void swapParts() { std::swap(values.real, values.imaginary); }

  LongType width;
  PoolVector<T> memory;
  kernels::ComplexPlanes<T> values;
  kernels::ComplexPlanes<T> scratch;
};

/// The transform with a negative exponent.
template <class T>
class Plan {
 public:
  explicit Plan(LongType length)
      : roots_(hasSmallFactors(length) ? length : std::bit_ceil<std::uint64_t>(2 * length - 1)) {
    for (LongType k = 0; k < size(); ++k) roots_[k] = rootOfUnity(k, size());
    if (size() != length) prepareChirp(length);
  }

  /// Of a batch's rows, which may be longer than the transform.
  LongType size() const { return std::ssize(roots_); }

  void run(Batch<T>& batch) const {
    if (chirp_.empty()) return runPasses(batch);

    batch.multiplyBy(chirp_);
    runPasses(batch);
    batch.multiplyBy(filter_);
    batch.swapParts();
    runPasses(batch);
    batch.swapParts();
    batch.multiplyBy(chirp_);
  }

 private:
  static std::complex<T> rootOfUnity(LongType k, LongType order) {
    return std::complex<T>(std::polar(1.0, -2 * std::numbers::pi * k / order));
  }

  void runPasses(Batch<T>& batch) const {
    LongType done = 1;
    for (const int radix : kRadices) {
      for (; size() / done % radix == 0; done *= radix) {
        kernels::runButterflies<T>({roots_.data(), size(), batch.width, radix, done}, batch.values,
                                   batch.scratch);
        std::swap(batch.values, batch.scratch);
      }
    }
  }

  /// Bluestein's method: 2 j k = j² + k² - (k - j)² turns the transform into a convolution, which
  /// may have any length that is long enough.
  void prepareChirp(LongType length) {
    Batch<T> filter(size(), 1);
    for (LongType k = 0, square = 0; k < length; ++k) {
      chirp_.push_back(rootOfUnity(square, 2 * length));
      square = (square + 2 * k + 1) % (2 * length);
      filter.set(k, 0, std::conj(chirp_[k]));
      filter.set((size() - k) % size(), 0, std::conj(chirp_[k]));
    }

    runPasses(filter);
    for (LongType k = 0; k < size(); ++k)
      filter_.push_back(filter.at(k, 0) / static_cast<T>(size()));
  }

  PoolVector<std::complex<T>> roots_;
  PoolVector<std::complex<T>> chirp_;
  PoolVector<std::complex<T>> filter_;
};

/// Dense rows of real or complex numbers.
template <class T>
struct Rows {
  explicit Rows(const NDArray& array)
      : data(array.data<T>()), length(array.sizeAt(-2)), parts(array.sizeAt(-1)) {}

  T* at(LongType row, LongType k) const { return data + (row * length + k) * parts; }

  T* data;
  LongType length;
  LongType parts;
};

template <class T>
void transformRows(const Transform& transform, const Plan<T>& plan, Rows<T> from, Rows<T> to,
                   LongType first, LongType count) {
  // The positive exponent's transform is the conjugate of that of the conjugates.
  const T sign = transform.hasPositiveExponent ? -1 : 1;

  Batch<T> batch(plan.size(), count);
  for (LongType k = 0; k < std::min(from.length, transform.length); ++k) {
    for (LongType row = 0; row < count; ++row) {
      const T* value = from.at(first + row, k);
      batch.set(k, row, {value[0], from.parts == 2 ? sign * value[1] : 0});
    }
  }

  plan.run(batch);
  for (LongType k = 0; k < to.length; ++k) {
    // A real signal's first and middle bins are real, and rounding must not give them a phase.
    const bool isReal = from.parts == 1 && (k == 0 || 2 * k == transform.length);
    for (LongType row = 0; row < count; ++row) {
      const std::complex<T> value = k < transform.length ? batch.at(k, row) : 0;
      T* result = to.at(first + row, k);
      result[0] = transform.scale * value.real();
      if (to.parts == 2) result[1] = isReal ? 0 : transform.scale * sign * value.imag();
    }
  }
}

}  // namespace

void apply(const Transform& transform, const NDArray& source, const NDArray& target) {
  if (target.isEmpty()) return;

  const DataType type = source.dataType() == DOUBLE ? DOUBLE : computeType(target.dataType());
  const NDArray values = kernels::contiguous(source, type);
  const kernels::DenseOutput result(target, type);

  dispatch<RealTypes>(type, [&]<class T>() {
    const Rows<T> from(values);
    const Rows<T> to(result.array());
    const Plan<T> plan(transform.length);

    // Long rows fill the vectors by themselves.
    constexpr LongType kPointsInCache = 1 << 14;
    constexpr LongType kCostOfPoint = 16;
    const LongType lanes = std::clamp<LongType>(kPointsInCache / plan.size(), 1, kMostLanes);
    const LongType rows = target.lengthOf() / (to.length * to.parts);
    parallel_for(rows, grainFor(kCostOfPoint * plan.size()), [&](LongType begin, LongType end) {
      for (LongType row = begin; row < end; row += lanes) {
        transformRows(transform, plan, from, to, row, std::min(lanes, end - row));
      }
    });
  });
  result.commit();
}

}  // namespace sd::ops::fourier
