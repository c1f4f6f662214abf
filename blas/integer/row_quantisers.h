// Quantising the values that weights are multiplied by, as they come.
#pragma once

#include "blas/integer/groups.h"
#include "blas/integer/input_balance.h"

namespace sd::blas {

struct GroupRules {
  SumLimit limit;

  /// Of the weights' levels.
  int middle;

  /// Whether InputGroup::start is for the two halves of a word.
  bool sumsInHalves;
};

/// Fills a last group up with zeros. A group that is not finite gets a scale that is not.
void quantiseGroups(const float* row, LongType length, const GroupRules& rules, InputGroup* groups);

/// Writes a row times the gains, and returns its dot product with the means.
float balanceRow(const float* row, LongType length, const InputBalance& balance, float* balanced);

}  // namespace sd::blas
