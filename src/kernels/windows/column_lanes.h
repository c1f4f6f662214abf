// forEachWindowBlock for dense channels-first images, without a change of layout. Each plane is
// presented as a narrow image: its columns of windows are the channels, and its rows the columns.
#pragma once

#include "kernels/windows/channel_groups.h"

namespace sd::kernels {

/// Whether the arrays allow it, and the rows are long enough for it to pay.
bool suitsColumnLanes(const Window& window, const GroupPlan& plan, Operands inputs,
                      const NDArray& output);

void forEachBlockOfColumns(const Window& window, const GroupPlan& plan, Operands inputs,
                           const NDArray& output, BlockVisitor visit);

}  // namespace sd::kernels
