// What the two codes for gradients share. Both are int32 words after a header, and number the
// elements in row-major order.
#pragma once

#include <cstdint>

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops::embeddings {

using Word = std::int32_t;

enum class Code : Word { Threshold = 0, Bitmap = 1 };

struct CodeHeader {
  /// The elements that the code has something for.
  Word count;
  Word length;
  float threshold;
  Code code;
};

inline constexpr LongType kHeaderWords = sizeof(CodeHeader) / sizeof(Word);

/// The input of an encoder, in dense memory of its compute type.
class Residual {
 public:
  explicit Residual(const Context& block);

  const NDArray& array() const { return dense_; }

  /// Rounded to the elements' dtype.
  double threshold() const { return roundedTo(block_.input(0).dataType(), threshold_); }

  /// Writes a header, and gives the place of the words after it.
  Word* startCode(Code code, LongType count, Word* words) const;

  /// Leaves what remains in both input 0 and output 0.
  void commit() const;

 private:
  const Context& block_;
  float threshold_;
  NDArray dense_;
};

/// Input 1 of a decoder. Throws unless its header is that of `code` and fits input 0.
class Message {
 public:
  Message(const Context& block, Code code);

  LongType count() const { return header_.count; }
  double threshold() const { return threshold_; }
  std::span<const Word> words() const;

 private:
  NDArray encoded_;
  CodeHeader header_ = {};
  double threshold_;
};

/// A decoder's output 0 in dense memory of its compute type, which starts as input 0.
kernels::DenseOutput startFromTarget(const Context& block);

void allowEncoder(OpDescriptor* op);
void allowDecoder(OpDescriptor* op);
OpDescription& describeEncoder(OpDescription& op, const char* encodedShape);

}  // namespace sd::ops::embeddings
