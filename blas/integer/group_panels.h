#pragma once

#include "blas/epilogue.h"
#include "blas/integer/group_kernels.h"
#include "blas/integer/input_balance.h"

namespace sd::blas {

struct GroupPanels {
  LongType panelBytes() const { return groups * layout.bytes(); }

  std::byte* at(LongType panel, LongType group) const {
    return data + (panel * groups + group) * layout.bytes();
  }

  const GroupKernels* kernels;
  GroupLayout layout;
  SumLimit limit;

  /// In a panel. They may hold more inputs than a row has.
  LongType groups;
  std::byte* data;

  /// May be null. If not, the panels hold the rest, and are for products in bytes.
  const InputBalance* balance;
};

// As Weights::multiply. The first quantises the rows of x, and needs one scale in a group.
void multiplyInBytes(Matrix<const float> x, const GroupPanels& w, const float* bias,
                     Matrix<float> y, Epilogue epilogue);
void multiplyInFloats(Matrix<const float> x, const GroupPanels& w, const float* bias,
                      Matrix<float> y, Epilogue epilogue);

}  // namespace sd::blas
