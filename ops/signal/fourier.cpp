#include "ops/signal/fourier.h"

#include <algorithm>
#include <bit>
#include <complex>
#include <kissfft/kissfft.hh>
#include <numbers>
#include <span>

#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

namespace sd::ops::fourier {
namespace {

using Complex = std::complex<double>;

/// KISS FFT takes time in proportion to each prime factor.
bool hasSmallFactors(LongType length) {
  for (const LongType prime : {2, 3, 5, 7, 11, 13, 17, 19}) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

/// The transform with a negative exponent. It holds scratch, so each thread needs a copy.
class Plan {
 public:
  explicit Plan(LongType length)
      : length_(length),
        values_(hasSmallFactors(length) ? length : std::bit_ceil<std::uint64_t>(2 * length - 1)),
        spectrum_(values_.size()),
        fft_(values_.size(), false) {
    if (std::ssize(values_) != length) prepareChirp();
  }

  /// Where the caller puts the values before each run.
  std::span<Complex> values() { return values_; }

  /// Gives at least `length` numbers.
  const Complex* run() {
    if (chirp_.empty()) return transformValues();

    for (LongType k = 0; k < length_; ++k) values_[k] *= chirp_[k];
    transformValues();

    // Conjugating before and after makes it the inverse transform.
    for (std::size_t k = 0; k < values_.size(); ++k)
      values_[k] = std::conj(spectrum_[k] * filter_[k]);
    transformValues();
    for (LongType k = 0; k < length_; ++k) spectrum_[k] = std::conj(spectrum_[k]) * chirp_[k];
    return spectrum_.data();
  }

 private:
  const Complex* transformValues() {
    fft_.transform(values_.data(), spectrum_.data());
    return spectrum_.data();
  }

  /// Bluestein's method: 2 j k = j² + k² - (k - j)² turns the transform into a convolution, which
  /// may have any length that is long enough.
  void prepareChirp() {
    const LongType size = std::ssize(values_);
    for (LongType k = 0, square = 0; k < length_; square = (square + 2 * k++ + 1) % (2 * length_)) {
      chirp_.push_back(std::polar(1.0, -std::numbers::pi * square / length_));
      values_[k] = values_[(size - k) % size] = std::conj(chirp_[k]) / static_cast<double>(size);
    }
    transformValues();
    filter_ = spectrum_;
  }

  LongType length_;
  PoolVector<Complex> values_;
  PoolVector<Complex> spectrum_;
  kissfft<double> fft_;
  PoolVector<Complex> chirp_;
  PoolVector<Complex> filter_;
};

/// Dense rows of real or complex numbers.
struct Rows {
  explicit Rows(const NDArray& array)
      : data(array.data<double>()), length(array.sizeAt(-2)), parts(array.sizeAt(-1)) {}

  double* at(LongType row, LongType k) const { return data + (row * length + k) * parts; }

  double* data;
  LongType length;
  LongType parts;
};

void transformRow(const Transform& transform, Plan& plan, Rows from, Rows to, LongType row) {
  // The positive exponent's transform is the conjugate of that of the conjugates.
  const double sign = transform.hasPositiveExponent ? -1 : 1;

  std::ranges::fill(plan.values(), 0);
  for (LongType k = 0; k < std::min(from.length, transform.length); ++k) {
    const double* value = from.at(row, k);
    plan.values()[k] = {value[0], from.parts == 2 ? sign * value[1] : 0};
  }

  const Complex* spectrum = plan.run();
  for (LongType k = 0; k < to.length; ++k) {
    const Complex value = k < transform.length ? transform.scale * spectrum[k] : 0;
    to.at(row, k)[0] = value.real();
    if (to.parts == 2) to.at(row, k)[1] = sign * value.imag();
  }
}

}  // namespace

void apply(const Transform& transform, const NDArray& source, const NDArray& target) {
  if (target.isEmpty()) return;

  const NDArray values = kernels::contiguous(source, DOUBLE);
  const kernels::DenseOutput result(target, DOUBLE);
  const Rows from(values);
  const Rows to(result.array());

  constexpr LongType kCostOfPoint = 32;
  const Plan shared(transform.length);
  parallel_for(target.lengthOf() / (to.length * to.parts),
               grainFor(kCostOfPoint * transform.length), [&](LongType begin, LongType end) {
                 Plan plan = shared;
                 for (LongType row = begin; row < end; ++row)
                   transformRow(transform, plan, from, to, row);
               });
  result.commit();
}

}  // namespace sd::ops::fourier
