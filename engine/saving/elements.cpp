#include "engine/saving/elements.h"

#include <algorithm>

namespace sd::engine {

void writeElements(const Constant& constant, FunctionRef<void(std::string_view)> write) {
  const auto writeArray = [&](const NDArray& array) {
    const bool isDense = array.shape().isContiguous() && array.ordering() == 'c';
    const NDArray dense = isDense ? array.view() : array.dup('c');
    write({reinterpret_cast<const char*>(dense.bytes()), byteCountOf(dense.shape())});
  };

  const Shape& shape = constant.shape();
  if (shape.length() == 0) return;
  if (constant.isSmall()) return writeArray(constant.value()->tensor());

  constexpr LongType kPieceElements = 1 << 20;
  const LongType rows = shape.dims()[0];
  const LongType step = divideRoundingUp(kPieceElements, shape.length() / rows);
  for (LongType first = 0; first < rows; first += step) {
    writeArray(constant.rows(first, std::min(step, rows - first)));
  }
}

}  // namespace sd::engine
