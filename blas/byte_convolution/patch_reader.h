#pragma once

#include "blas/byte_convolution.h"

namespace sd::blas {

/// Copies what each output reads of one group's channels into a row, by tap and then by channel.
/// With a T of uint8 the levels become unsigned, and with int16 they are centred.
template <class T>
class PatchReader {
 public:
  PatchReader(const kernels::Window& window, const ByteImages& x, LongType channels);

  /// Of all images.
  LongType pixels() const { return pixels_; }

  /// The elements from one patch to the next, and the most patches that a task should take.
  LongType stride() const { return stride_; }
  LongType mostInTask() const;

  void read(LongType group, kernels::IndexInterval pixels, T* patches) const;

 private:
  void readSegment(LongType group, LongType row, const kernels::WindowSegment& segment,
                   T* to) const;
  void pad(LongType count, kernels::IndexInterval taps, T* to) const;

  const ByteImages& x_;
  LongType channels_;
  LongType pixels_;
  kernels::Window window_;
  LongType stride_;
  PoolVector<kernels::WindowSegment> columns_;
};

}  // namespace sd::blas
