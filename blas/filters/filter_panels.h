#pragma once

#include "blas/filters.h"
#include "blas/filters/filter_kernels.h"
#include "blas/filters/winograd_kernels.h"

namespace sd::blas::filters {

using kernels::IndexInterval;

/// Weights as [group, panel, tap, input, column], with zeros past a group's last output. Every
/// method reads this one copy. A depthwise filter is one panel of one input.
class FilterPanels {
 public:
  explicit FilterPanels(const FilterSource& source);

  /// Of all groups.
  LongType count() const { return groups * panelsInAGroup; }
  LongType panelSize() const { return taps * tapRows * width; }

  float* at(LongType panel, LongType tap, LongType input = 0) const {
    return data_ + ((panel * taps + tap) * tapRows + input) * width;
  }

  /// The channels of y that some panels write.
  IndexInterval columnsOf(IndexInterval panels) const {
    return {firstColumnOf(panels.begin), firstColumnOf(panels.end)};
  }

  /// As Filter::unpack.
  void unpack(LongType first, const NDArray& rows) const;

  // Of the target that it was packed for.
  const FilterKernels& kernels = filterKernels();
  const WinogradKernels& winograd = winogradKernels();

  FilterKind kind;
  LongType groups;
  LongType taps;

  // Of a group.
  LongType inputs;
  LongType outputs;

  /// The inputs, and an unused row if the taps would else share the sets of the cache.
  LongType tapRows;

  /// Whole vectors, or 1 if the outputs are so few that the vectors run along the inputs.
  LongType width;
  LongType panelsInAGroup;

 private:
  LongType firstColumnOf(LongType panel) const {
    return panel / panelsInAGroup * outputs + panel % panelsInAGroup * width;
  }

  LongType chooseWidth() const;
  void fillPanel(const FilterSource& source, LongType panel) const;

  /// Visits the parts of a transposed filter's row: their first output, and their [outputs, taps].
  void forEachPartOfRow(LongType row, FunctionRef<void(LongType, Matrix<float>)> visit) const;

  NDArray storage_;
  float* data_;
};

}  // namespace sd::blas::filters
