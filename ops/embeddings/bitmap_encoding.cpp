// A word for every 16 elements, with their value bits in its low half and their sign bits in its
// high half. A value bit stands for the threshold, and a sign bit alone for minus half of it.
#include <algorithm>
#include <atomic>
#include <bit>

#include "kernels/moving/dense.h"
#include "ops/embeddings/compression.h"

namespace sd::ops {
namespace {

using embeddings::Word;

constexpr unsigned kPerWord = 16;
constexpr unsigned kLowHalf = (1U << kPerWord) - 1;

// Looked up and not shifted, since the baseline's vectors cannot shift each lane by its own count.
constexpr std::uint32_t kBitAt[kPerWord] = {1,   2,   4,    8,    16,   32,   64,    128,
                                            256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

/// There is a spare word when the last one would be full.
LongType bitmapWords(LongType length) {
  return length / kPerWord + 1;
}

/// A bit for each element of a word that has either of its own set.
unsigned changedElements(Word word) {
  const auto bits = static_cast<std::uint32_t>(word);
  return (bits | (bits >> kPerWord)) & kLowHalf;
}

template <class T>
Word bitsOf(const T* x, LongType count, T threshold) {
  std::uint32_t values = 0;
  std::uint32_t signs = 0;
  for (LongType i = 0; i < count; ++i) {
    const std::uint32_t above = x[i] >= threshold ? ~0U : 0U;
    const std::uint32_t below = x[i] <= -threshold ? ~0U : 0U;
    const std::uint32_t halfBelow = x[i] <= -threshold / 2 ? ~0U : 0U;
    values |= (above | below) & kBitAt[i];
    signs |= ~above & (below | halfBelow) & kBitAt[i];
  }
  return static_cast<Word>(values | (signs << kPerWord));
}

/// Adds what `word` stands for under the threshold `step`, and gives the number of changes.
template <class T>
int addBits(Word word, T step, T* x) {
  const T amounts[2][2] = {{0, -step / 2}, {step, -step}};
  const auto bits = static_cast<std::uint32_t>(word);

  int count = 0;
  for (unsigned left = changedElements(word); left != 0; left &= left - 1, ++count) {
    const int i = std::countr_zero(left);
    x[i] += amounts[(bits >> i) & 1U][(bits >> (kPerWord + i)) & 1U];
  }
  return count;
}

}  // namespace

CUSTOM_OP_IMPL(encode_bitmap, 1, 3, true, 1, 0) {
  const embeddings::Residual residual(block);
  const LongType length = residual.array().lengthOf();
  const kernels::DenseOutput encoded(block.output(1), INT32);
  Word* words = residual.startCode(embeddings::Code::Bitmap, length, encoded.data<Word>());

  std::atomic<LongType> total = 0;
  dispatch<RealTypes>(residual.array().dataType(), [&]<class T>() {
    const auto threshold = static_cast<T>(residual.threshold());
    parallel_for(bitmapWords(length), grainFor(2 * kPerWord), [&](LongType begin, LongType end) {
      T* x = residual.array().data<T>() + begin * kPerWord;
      LongType count = 0;
      for (LongType w = begin; w < end; ++w, x += kPerWord) {
        const LongType left = length - w * kPerWord;
        words[w] = left >= kPerWord ? bitsOf(x, kPerWord, threshold) : bitsOf(x, left, threshold);
        count += addBits(words[w], -threshold, x);
      }
      total += count;
    });
  });
  encoded.commit();
  residual.commit();
  block.output(2).p(0, total.load());
  return Status::OK;
}

DECLARE_SHAPE_FN(encode_bitmap) {
  const NDArray& updates = block.input(0);
  return block.outputShapes(
      updates.shape(),
      Shape::vector(INT32, embeddings::kHeaderWords + bitmapWords(updates.lengthOf())),
      Shape::scalar(INT32));
}

DECLARE_TYPES(encode_bitmap) {
  embeddings::allowEncoder(getOpDescriptor());
}

DESCRIBE_OP(encode_bitmap) {
  op.summary(
      "Encodes each element of updates in two bits, as t, -t, -t/2 or 0 for the threshold t, takes "
      "that off it, and counts those that are not 0. It changes updates in place.");
  embeddings::describeEncoder(op, "[length / 16 + 5]").output("count").shaped("[]").typed("int32");
}

CUSTOM_OP_IMPL(decode_bitmap, 2, 1, true, 0, 0) {
  const NDArray& target = block.input(0);
  const LongType length = target.lengthOf();
  const embeddings::Message message(block, embeddings::Code::Bitmap);
  const std::span<const Word> words = message.words();
  require(std::ssize(words) == bitmapWords(length),
          "{} elements take {} words after the header, got {}", length, bitmapWords(length),
          words.size());

  // libnd4j may leave a spare word unwritten, so that one is not read.
  const LongType rest = length % kPerWord;
  require(rest == 0 || changedElements(words.back()) >> rest == 0,
          "encoded has bits past the last of the {} elements", length);

  const kernels::DenseOutput y = embeddings::startFromTarget(block);
  dispatch<RealTypes>(y.array().dataType(), [&]<class T>() {
    T* sums = y.data<T>();
    const auto threshold = static_cast<T>(message.threshold());
    parallel_for(divideRoundingUp(length, kPerWord), grainFor(kPerWord),
                 [&](LongType begin, LongType end) {
                   for (LongType w = begin; w < end; ++w) {
                     addBits(words[w], threshold, sums + w * kPerWord);
                   }
                 });
  });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(decode_bitmap) {
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(decode_bitmap) {
  embeddings::allowDecoder(getOpDescriptor());
}

DESCRIBE_OP(decode_bitmap) {
  op.summary("target plus the update that encode_bitmap encoded.");
  op.input("target").input("encoded").output("y").shaped("like target");
}

}  // namespace sd::ops
