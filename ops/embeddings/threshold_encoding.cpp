// A word for each element that reaches the threshold: its position plus 1, with its sign.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/moving/dense.h"
#include "ops/embeddings/compression.h"

namespace sd::ops {
namespace {

using embeddings::Word;

/// Elements are counted, and then encoded, in chunks of this length.
constexpr LongType kChunk = 64;

template <class T>
std::span<T> chunkOf(T* x, LongType length, LongType index) {
  return {x + index * kChunk, x + std::min((index + 1) * kChunk, length)};
}

/// How many elements reach the threshold before each chunk. The last entry is the total.
PoolVector<Word> countReaching(const embeddings::Residual& residual) {
  const LongType length = residual.array().lengthOf();
  const LongType chunks = divideRoundingUp(length, kChunk);

  PoolVector<Word> counts(chunks + 1);
  dispatch<RealTypes>(residual.array().dataType(), [&]<class T>() {
    const T* x = residual.array().data<T>();
    const auto threshold = static_cast<T>(residual.threshold());
    parallel_for(chunks, grainFor(kChunk), [&](LongType begin, LongType end) {
      for (LongType s = begin; s < end; ++s) {
        Word count = 0;
        for (const T value : chunkOf(x, length, s)) count += std::abs(value) >= threshold ? 1 : 0;
        counts[s + 1] = count;
      }
    });
  });
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  return counts;
}

/// Fills `words` from the elements at `position` and after, of which enough reach the threshold.
template <class T>
void emitWords(T* x, LongType position, T threshold, std::span<Word> words) {
  for (Word& word : words) {
    while (!(std::abs(x[position]) >= threshold)) ++position;

    const Word sign = x[position] >= threshold ? 1 : -1;
    x[position] -= static_cast<T>(sign) * threshold;
    word = sign * static_cast<Word>(++position);
  }
}

std::uint32_t ordinalOf(Word word) {
  const auto bits = static_cast<std::uint32_t>(word);
  return word < 0 ? -bits : bits;
}

/// Whether the words' positions ascend, as an encoder's do. Throws if one is out of range.
bool checkPositionsAscend(std::span<const Word> words, LongType length) {
  const auto check = [length](Word word) {
    require(word != 0 && ordinalOf(word) <= length, "the word {} names none of the {} elements",
            word, length);
  };

  std::atomic<bool> ascend = true;
  parallel_for(std::ssize(words) - 1, grainFor(2), [&](LongType begin, LongType end) {
    unsigned falls = 0;
    for (LongType k = begin; k < end; ++k) {
      falls |= ordinalOf(words[k + 1]) <= ordinalOf(words[k]) ? 1 : 0;
    }
    if (falls != 0) ascend = false;
  });

  if (!ascend) {
    std::ranges::for_each(words, check);
  } else if (!words.empty()) {
    check(words.front());
    check(words.back());
  }
  return ascend;
}

}  // namespace

CUSTOM_OP_IMPL(encode_threshold, 1, 2, true, 1, 0) {
  const embeddings::Residual residual(block);
  const kernels::DenseOutput encoded(block.output(1), INT32);
  const auto count = static_cast<Word>(encoded.array().lengthOf() - embeddings::kHeaderWords);
  Word* words = residual.startCode(embeddings::Code::Threshold, count, encoded.data<Word>());

  const PoolVector<Word> before = countReaching(residual);
  dispatch<RealTypes>(residual.array().dataType(), [&]<class T>() {
    T* x = residual.array().data<T>();
    const auto threshold = static_cast<T>(residual.threshold());
    parallel_for(std::ssize(before) - 1, grainFor(kChunk), [&](LongType begin, LongType end) {
      for (LongType s = begin; s < end && before[s] < count; ++s) {
        emitWords(x, s * kChunk, threshold,
                  {words + before[s], words + std::min(before[s + 1], count)});
      }
    });
  });
  encoded.commit();
  residual.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(encode_threshold) {
  const LongType boundary = block.intArg(0, std::numeric_limits<Word>::max());
  require(boundary >= 0, "boundary cannot be negative, got {}", boundary);

  const LongType count =
      std::min<LongType>(countReaching(embeddings::Residual(block)).back(), boundary);
  return block.outputShapes(
      block.input(0).shape(),
      Shape::vector(INT32, embeddings::kHeaderWords + (count < 2 ? 0 : count)));
}

DECLARE_TYPES(encode_threshold) {
  embeddings::allowEncoder(getOpDescriptor());
}

DESCRIBE_OP(encode_threshold) {
  op.summary(
      "Lists the first elements of updates whose size reaches the threshold, if there are two or "
      "more, and takes the threshold off them. It changes updates in place.");
  embeddings::describeEncoder(op, "[4 + listed]");
  op.intArg("boundary", std::numeric_limits<Word>::max()).about("the most elements to list");
}

CUSTOM_OP_IMPL(decode_threshold, 2, 1, true, 0, 0) {
  const NDArray& target = block.input(0);
  const embeddings::Message message(block, embeddings::Code::Threshold);
  const std::span<const Word> words = message.words();
  const LongType count = message.count();
  require(count >= 0 && count <= std::ssize(words), "encoded claims {} words, but has {}", count,
          words.size());

  const bool mayRepeat = !checkPositionsAscend(words.first(count), target.lengthOf());

  const kernels::DenseOutput y = embeddings::startFromTarget(block);
  dispatch<RealTypes>(y.array().dataType(), [&]<class T>() {
    T* sums = y.data<T>();
    const auto threshold = static_cast<T>(message.threshold());
    const T steps[] = {-threshold, threshold};
    parallel_for(count, mayRepeat ? count : grainFor(8), [&](LongType begin, LongType end) {
      for (const LongType word : words.subspan(begin, end - begin)) {
        sums[std::abs(word) - 1] += steps[word > 0 ? 1 : 0];
      }
    });
  });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(decode_threshold) {
  return block.outputShapes(block.input(0).shape());
}

DECLARE_TYPES(decode_threshold) {
  embeddings::allowDecoder(getOpDescriptor());
}

DESCRIBE_OP(decode_threshold) {
  op.summary("target plus the update that encode_threshold encoded.");
  op.input("target").input("encoded").output("y").shaped("like target");
}

}  // namespace sd::ops
