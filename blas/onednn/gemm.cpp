#include <oneapi/dnnl/dnnl.h>

#include <new>

#include "blas/vendor_call.h"
#include "blas/vendor_product.h"

namespace sd::blas {

void multiplyByVendor(const Product<float>& product) {
  const GemmOperand a(product.a);
  const GemmOperand b(product.b);
  const Matrix<float> c = product.c;

  const VendorCall call;
  const dnnl_status_t status =
      dnnl_sgemm(a.isTransposed ? 'T' : 'N', b.isTransposed ? 'T' : 'N', c.rows, c.columns,
                 product.b.rows, product.alpha, product.a.data, a.stride, product.b.data, b.stride,
                 product.beta, c.data, c.rowStride);
  if (status == dnnl_out_of_memory) throw std::bad_alloc();
  require(status == dnnl_success, "oneDNN's product failed with status {}",
          static_cast<int>(status));
}

}  // namespace sd::blas
