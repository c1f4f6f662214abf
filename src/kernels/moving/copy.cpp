#include "kernels/moving/copy.h"

#include "arrays/overlap.h"
#include "kernels/moving/convert.h"
#include "kernels/moving/tiled_copy.h"
#include "ndops/parallel.h"
#include "ndops/views.h"

namespace sd::kernels {

void copy(const NDArray& source, const NDArray& target) {
  if (target.isEmpty()) return;

  const DataType from = source.dataType();
  const DataType to = target.dataType();
  if (isSameMemory(source, target)) {
    if (from != to) copy(source.dup(), target);
    return;
  }

  if (target.lengthOf() < kGrain && source.isSameShape(target) && source.shape().isContiguous() &&
      target.shape().isContiguous()) {
    convert(from, source.checkedBytes(), to, target.checkedBytes(), target.lengthOf());
    return;
  }

  copyInTiles(source, target);
}

void assign(const NDArray& source, const NDArray& target) {
  if (source.lengthOf() == 1 && target.lengthOf() > 1) {
    copy(source.cast(target.dataType()), target);
  } else if (mayOverlap(source, target) && !isSameMemory(source, target)) {
    assign(source.dup(), target);
  } else if (source.lengthOf() == target.lengthOf() && target.shape().isContiguous()) {
    // Reshaping the target costs nothing, where reshaping the source might take a copy.
    if (!target.isEmpty()) copy(source, target.view(Shape(target.dataType(), source.dims())));
  } else {
    copy(views::pairWith(source, target), target);
  }
}

}  // namespace sd::kernels
