#include "ops/embeddings/word_training.h"

namespace sd::ops {
namespace {

constexpr embeddings::WordInputs kCbowInputs = {
    .indices = 3, .inferenceVector = 14, .toleratesBadNodes = false};

embeddings::Examples cbowExamples(const NDArray& context, const NDArray& indices) {
  if (context.rankOf() <= 1 && indices.rankOf() <= 1) return {.isBatch = false, .count = 1};

  require(context.rankOf() == 2 && (indices.rankOf() == 2 || indices.isEmpty()),
          "context and indices must both be vectors or both matrices, got shapes {} and {}",
          context.dims(), indices.dims());
  return {.isBatch = true, .count = context.sizeAt(0)};
}

/// The context words of each example, of which negative ones are padding.
class Windows {
 public:
  Windows(const Context& block, embeddings::Examples examples)
      : words_("context", block.input(2), examples),
        locks_("locked_words", block.input(13), examples),
        trainsWords_(block.boolArg(0, true)) {
    require(locks_.length() == 0 || locks_.length() >= words_.length(),
            "locked_words must be empty or shaped like context {}, got {}", block.input(2).dims(),
            block.input(13).dims());
    if (!trainsWords_ && !block.input(12).isEmpty()) {
      labelCounts_ = embeddings::valuePerExample("num_labels", block.input(12), examples);
    }
  }

  std::span<const LongType> words() const { return words_.all(); }

  void choose(LongType index, kernels::WordExample& example) const {
    const std::span<const LongType> window = words_[index];
    const LongType length = words_.length();
    const LongType labels = labelCounts_.empty() ? 0 : labelCounts_[index];

    for (LongType c = 0; c < length; ++c) {
      if (window[c] < 0) continue;

      example.bag.push_back(window[c]);
      const bool isLocked = locks_.length() > 0 && locks_[index][c] == 1;
      if (!isLocked && (trainsWords_ || length - c <= labels)) {
        example.learners.push_back(window[c]);
      }
    }
  }

 private:
  embeddings::ExampleRows words_;
  embeddings::ExampleRows locks_;
  bool trainsWords_;
  PoolVector<LongType> labelCounts_;
};

}  // namespace

CONFIGURABLE_OP_IMPL(cbow, 15, 15, true, 0, 0) {
  const embeddings::Examples examples = cbowExamples(block.input(2), block.input(3));
  const bool maySample = !examples.isBatch || !block.input(1).isEmpty();
  const embeddings::WordTraining training(block, kCbowInputs, examples, maySample);

  const Windows windows(block, examples);
  for (const LongType word : windows.words()) {
    if (word >= 0) training.requireWord("context", word);
  }

  training.run(
      [&](LongType index, kernels::WordExample& example) { windows.choose(index, example); });
  return Status::OK;
}

DECLARE_TYPES(cbow) {
  embeddings::allowWordInputs(getOpDescriptor(), kCbowInputs);
}

DESCRIBE_OP(cbow) {
  op.summary(
      "word2vec's continuous bag-of-words step for one window or a batch, by hierarchical "
      "softmax, negative sampling or both. Output k is input k after training, so run it in "
      "place. A batch is reproducible only with one worker.");
  embeddings::describeWordInputs(op.input("target").input("ng_starter").input("context"));
  op.input("num_labels").input("locked_words").input("inference_vector");
  op.boolArg("train_words", true).boolArg("is_inference", false);
}

}  // namespace sd::ops
