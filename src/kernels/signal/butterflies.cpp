#include "kernels/signal/butterflies.h"

#define NDOPS_KERNEL_FILE "kernels/signal/butterflies.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

template <class T>
struct ComplexVec {
  Vec<T> real;
  Vec<T> imaginary;
};

/// Points k and radix - k share their products, with opposite signs on the sines.
template <class T>
void oddButterfly(const ButterflyPass<T>& pass, const ComplexVec<T>* x, ComplexVec<T>* y) {
  const int radix = pass.radix;
  const LongType rootStep = pass.length / radix;

  for (int k = 0; 2 * k < radix; ++k) {
    ComplexVec<T> even = x[0];
    ComplexVec<T> odd = {0, 0};
    for (int j = 1, turn = k; 2 * j < radix; ++j, turn += turn + k < radix ? k : k - radix) {
      const std::complex<T> root = pass.roots[turn * rootStep];
      const ComplexVec<T>& a = x[j];
      const ComplexVec<T>& b = x[radix - j];
      even = {even.real + (a.real + b.real) * root.real(),
              even.imaginary + (a.imaginary + b.imaginary) * root.real()};
      odd = {odd.real + (a.real - b.real) * root.imag(),
             odd.imaginary + (a.imaginary - b.imaginary) * root.imag()};
    }
    y[k] = {even.real - odd.imaginary, even.imaginary + odd.real};
    if (k > 0) y[radix - k] = {even.real + odd.imaginary, even.imaginary - odd.real};
  }
}

/// All the elements of a run share their twiddle factors.
template <class T, bool kIsEven>
void butterflies(const ButterflyPass<T>& pass, ComplexPlanes<T> from, ComplexPlanes<T> to) {
  const int radix = kIsEven ? 2 : pass.radix;
  const LongType run = pass.done * pass.width;
  const LongType groups = pass.length / (pass.done * radix);
  ComplexVec<T> x[kIsEven ? 2 : kLargestRadix];
  ComplexVec<T> y[kIsEven ? 2 : kLargestRadix];

  for (LongType group = 0; group < groups; ++group) {
    for (LongType first = 0; first < run; first += Vec<T>::kLanes) {
      const LongType count = std::min<LongType>(run - first, Vec<T>::kLanes);
      for (int k = 0; k < radix; ++k) {
        const LongType at = (group + groups * k) * run + first;
        x[k] = {Vec<T>::load(from.real + at, count), Vec<T>::load(from.imaginary + at, count)};
      }

      if constexpr (kIsEven) {
        y[0] = {x[0].real + x[1].real, x[0].imaginary + x[1].imaginary};
        y[1] = {x[0].real - x[1].real, x[0].imaginary - x[1].imaginary};
      } else {
        oddButterfly(pass, x, y);
      }

      for (int k = 0; k < radix; ++k) {
        const LongType at = (group * radix + k) * run + first;
        const std::complex<T> twiddle = pass.roots[group * k * pass.done];
        (y[k].real * twiddle.real() - y[k].imaginary * twiddle.imag()).store(to.real + at, count);
        (y[k].real * twiddle.imag() + y[k].imaginary * twiddle.real())
            .store(to.imaginary + at, count);
      }
    }
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE
namespace sd::kernels {

template <class T>
void runButterflies(const ButterflyPass<T>& pass, ComplexPlanes<T> from, ComplexPlanes<T> to) {
  const auto kernel = pass.radix == 2 ? NDOPS_FOR_TARGET(butterflies<T, true>)
                                      : NDOPS_FOR_TARGET(butterflies<T, false>);
  kernel(pass, from, to);
}

template void runButterflies(const ButterflyPass<float>&, ComplexPlanes<float>,
                             ComplexPlanes<float>);
template void runButterflies(const ButterflyPass<double>&, ComplexPlanes<double>,
                             ComplexPlanes<double>);

}  // namespace sd::kernels
#endif
