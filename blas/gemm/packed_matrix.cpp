#include "blas/packed_matrix.h"

#include "blas/gemm/partition.h"
#include "kernels/moving/copy.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::blas {

template <class T>
PackedMatrix<T>::PackedMatrix(const NDArray& b)
    : rows_(productOf(b.dims().first(b.rankOf() - 1))), columns_(b.sizeAt(-1)) {
  if (b.isEmpty()) return;

  const LongType width = panelWidth(*kernels_, columns_);
  const LongType count = divideRoundingUp(columns_, width);
  storage_ = NDArray::uninitialized(Shape(dataTypeOf<T>(), {count, rows_, width}));

  const int last = b.rankOf() - 1;
  Dims panelDims = b.dims();
  panelDims.back() = width;

  parallel_for(count, grainFor(rows_ * width), [&](LongType begin, LongType end) {
    for (LongType k = begin; k < end; ++k) {
      const NDArray panel = storage_.view(Shape(dataTypeOf<T>(), panelDims), k * rows_ * width);
      const LongType own = std::min(width, columns_ - k * width);
      if (own % kernels_->lanes != 0) panel.nullify();
      kernels::copy(views::slice(b, last, k * width, own), views::slice(panel, last, 0, own));
    }
  });
}

template <class T>
Panels<T> PackedMatrix<T>::panels() const {
  return {kernels_, storage_.data<T>(), storage_.strides()[1], storage_.strides()[0]};
}

template <class T>
void PackedMatrix<T>::multiply(Matrix<const T> a, Matrix<T> c, T beta) const {
  if (c.rows == 0 || columns_ == 0) return;
  if (rows_ == 0) return scale(c, beta);

  partition<T>({c.rows, columns_}, rows_, kernels_->panelColumns, [&](const Rectangle& part) {
    multiplyByPanels(a.rowRange(part.top, part.rows), panels().from(0, part.left), part.of(c),
                     beta);
  });
}

template class PackedMatrix<float>;
template class PackedMatrix<double>;

}  // namespace sd::blas
