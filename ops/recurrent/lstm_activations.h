// The arguments that lstmLayer and lstmLayerCell share.
#pragma once

#include "ops/recurrent/lstm_recurrence.h"

namespace sd::ops::recurrent {

/// From the float arguments, and three integer ones from `firstCode` on.
LstmSettings readLstmActivations(const Context& block, int firstCode);

OpDescription& describeLstmActivations(OpDescription& op);

}  // namespace sd::ops::recurrent
