#include "blas/filters/filter_panels.h"

#include <algorithm>

#include "arrays/lasting_memory.h"
#include "blas/scratch.h"
#include "kernels/moving/dense.h"
#include "ndops/parallel.h"

namespace sd::blas::filters {

FilterPanels::FilterPanels(const FilterSource& source)
    : kind(source.kind),
      groups(kind == FilterKind::Depthwise ? 1 : source.groups),
      taps(productOf(source.shape.dims().from(2))),
      inputs(source.shape.dims()[1]),
      outputs(source.shape.dims()[0] / groups) {
  if (kind == FilterKind::Transposed) std::swap(inputs, outputs);
  tapRows = inputs + (inputs % 64 == 0 && taps > 1 ? 1 : 0);
  width = chooseWidth();
  panelsInAGroup = divideRoundingUp(outputs, width);
  storage_ = newLastingArray(Shape(FLOAT32, {count(), taps, tapRows, width}));
  data_ = storage_.data<float>();
  if (outputs % width != 0) {
    for (LongType group = 1; group <= groups; ++group) {
      std::fill_n(at(group * panelsInAGroup - 1, 0), panelSize(), 0.0F);
    }
  }

  if (kind != FilterKind::Transposed) {
    parallel_for(count(), grainFor(panelSize()), [&](LongType begin, LongType end) {
      for (LongType panel = begin; panel < end; ++panel) fillPanel(source, panel);
    });
    return;
  }

  parallel_for(groups * inputs, grainFor(outputs * taps), [&](LongType begin, LongType end) {
    const NDArray slab = kernels::contiguous(source.rows(begin, end - begin), FLOAT32);
    for (LongType row = begin; row < end; ++row) {
      const float* own = slab.data<float>() + (row - begin) * outputs * taps;
      forEachPartOfRow(row, [&](LongType output, Matrix<float> part) {
        copyMatrix<float>({own + output * taps, part.rows, taps, taps}, part);
      });
    }
  });
}

LongType FilterPanels::chooseWidth() const {
  if (kind == FilterKind::Depthwise) return outputs;
  if (2 * outputs < kernels.lanes && inputs >= 2 * kernels.lanes) return 1;
  return std::min<LongType>(kernels.panelColumns, roundUp(outputs, kernels.lanes));
}

void FilterPanels::fillPanel(const FilterSource& source, LongType panel) const {
  constexpr LongType kInputsAtOnce = 16;

  const IndexInterval columns = columnsOf({panel, panel + 1});
  const NDArray slab = kernels::contiguous(source.rows(columns.begin, columns.size()), FLOAT32);
  const Matrix<const float> byInput = {slab.data<float>(), inputs * taps, columns.size(), 1,
                                       inputs * taps};

  // A plain transposition is far faster than one that puts the taps first as well.
  const Scratch<float> turned(std::min(kInputsAtOnce, inputs) * taps * width);
  for (LongType input = 0; input < inputs; input += kInputsAtOnce) {
    const LongType count = std::min(kInputsAtOnce, inputs - input);
    copyMatrix<float>(byInput.rowRange(input * taps, count * taps),
                      {turned.data(), count * taps, columns.size(), width});
    for (LongType tap = 0; tap < taps; ++tap) {
      copyMatrix<float>({&turned[tap * width], count, columns.size(), taps * width},
                        {at(panel, tap, input), count, columns.size(), width});
    }
  }
}

void FilterPanels::forEachPartOfRow(LongType row,
                                    FunctionRef<void(LongType, Matrix<float>)> visit) const {
  for (LongType k = 0; k < panelsInAGroup; ++k) {
    visit(k * width, {at(row / inputs * panelsInAGroup + k, 0, row % inputs),
                      std::min(width, outputs - k * width), taps, 1, tapRows * width});
  }
}

void FilterPanels::unpack(LongType first, const NDArray& rows) const {
  const LongType height = rows.sizeAt(1);
  const kernels::Plane target =
      kernels::densePlane(rows.bytes(), rows.dataType(), {rows.sizeAt(0) * height, taps});

  for (LongType k = 0; k < rows.sizeAt(0); ++k) {
    const auto write = [&](LongType top, Matrix<float> part) {
      kernels::convert(planeOf(part), target.from(k * height + top, 0), {part.rows, taps});
    };
    const LongType row = first + k;
    if (kind == FilterKind::Transposed) {
      forEachPartOfRow(row, write);
    } else {
      const LongType panel = row / outputs * panelsInAGroup + row % outputs / width;
      write(0, {at(panel, 0) + row % outputs % width, inputs, taps, width, tapRows * width});
    }
  }
}

}  // namespace sd::blas::filters
