#include "blas/vendor_product.h"

#include <cblas.h>

#include <string_view>

#include "blas/vendor_call.h"
#include "simd/target.h"

namespace sd::blas {
namespace {

#ifdef NDOPS_ONEDNN
constexpr bool kHasOneDnn = true;
#else
constexpr bool kHasOneDnn = false;
#endif

template <class T, class Gemm>
void multiplyByCblas(Gemm gemm, const Product<T>& product) {
  const GemmOperand a(product.a);
  const GemmOperand b(product.b);
  const Matrix<T> c = product.c;
  const auto flag = [](GemmOperand m) { return m.isTransposed ? CblasTrans : CblasNoTrans; };

  const VendorCall call;
  gemm(CblasRowMajor, flag(a), flag(b), c.rows, c.columns, product.b.rows, product.alpha,
       product.a.data, a.stride, product.b.data, b.stride, product.beta, c.data, c.rowStride);
}

/// The widest vectors that the kernels of OpenBLAS use on this processor.
simd::Target openBlasTarget() {
  const std::string_view core = openblas_get_corename();
  if (core == "SkylakeX" || core == "Cooperlake" || core == "SapphireRapids") {
    return simd::Target::Avx512;
  }
  return core == "Haswell" || core == "Zen" ? simd::Target::Avx2 : simd::Target::Baseline;
}

}  // namespace

#ifndef NDOPS_ONEDNN
void multiplyByVendor(const Product<float>& product) {
  multiplyByCblas(cblas_sgemm, product);
}
#endif

void multiplyByVendor(const Product<double>& product) {
  multiplyByCblas(cblas_dgemm, product);
}

bool isVendorTuned(DataType type) {
  return (kHasOneDnn && type == FLOAT32) || openBlasTarget() >= simd::target();
}

}  // namespace sd::blas
