#include "ops/embeddings/word_training.h"

namespace sd::ops {
namespace {

constexpr embeddings::WordInputs kSkipGramInputs = {
    .indices = 2, .inferenceVector = 11, .toleratesBadNodes = true};

embeddings::Examples skipGramExamples(const NDArray& target, const NDArray& starter) {
  if (target.lengthOf() == 1 || starter.lengthOf() == 1) return {.isBatch = false, .count = 1};

  require(target.isVector() || starter.isVector(),
          "target or ng_starter must be a scalar or a vector, got shapes {} and {}", target.dims(),
          starter.dims());
  return {.isBatch = true, .count = (target.isEmpty() ? starter : target).lengthOf()};
}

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

OpDescription& describeTargets(OpDescription& op) {
  return op.input("target").indices().input("ng_starter").indices().about("the positive sample");
}

/// The inputs from indices to random_value, the outputs and the integer arguments.
void describeWordTables(OpDescription& op) {
  op.input("indices").indices().about("the nodes on the path through the Huffman tree");
  op.input("codes").indices().about("the branch taken at each node");
  op.input("syn0").shaped("[V, D]").about("the word vectors");
  op.input("syn1").about("the nodes' vectors").input("syn1neg").about("the samples' vectors");
  op.input("exp_table").about("the logistic function").input("neg_table").about("words to draw");
  op.input("alpha").about("learning rates").input("random_value").about("seeds");
  op.outputs("updated").shaped("each like its input").typed("each like its input");
  op.optionalIntArg("num_workers").intArg("negative_samples", 0);
}

OpDescription& describeInference(OpDescription& op) {
  op.input("inference_vector").about("if not empty, trained in place of the tables");
  return op.boolArg("is_inference", false).about("has no effect");
}

}  // namespace

CONFIGURABLE_OP_IMPL(skipgram, 12, 12, true, 0, 0) {
  const embeddings::Examples examples = skipGramExamples(block.input(0), block.input(1));
  const embeddings::WordTraining training(block, kSkipGramInputs, examples, true);

  PoolVector<LongType> targets;
  if (!training.isInferring()) {
    targets = embeddings::valuePerExample("target", block.input(0), examples);
  }
  for (const LongType target : targets) training.requireWord("target", target);

  training.run([&](LongType index, kernels::WordExample& example) {
    if (training.isInferring()) return;

    example.bag.push_back(targets[index]);
    example.learners.push_back(targets[index]);
  });
  return Status::OK;
}

DECLARE_TYPES(skipgram) {
  embeddings::allowWordInputs(getOpDescriptor(), kSkipGramInputs);
}

DESCRIBE_OP(skipgram) {
  op.summary(
      "word2vec's skip-gram step for one word or a batch, by hierarchical softmax, negative "
      "sampling or both. Output k is input k after training, so run it in place. A batch is "
      "reproducible only with one worker.");
  describeWordTables(describeTargets(op));
  describeInference(op).boolArg("precise_mode", false).about("has no effect");
}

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
  describeWordTables(describeTargets(op).input("context").indices().about("padded with -1"));
  op.input("num_labels").indices().about("how many of a window's last words are labels");
  op.input("locked_words").indices().about("1 for each context word that must not change");
  describeInference(op.boolArg("train_words", true).about("if not, only labels are trained"));
}

}  // namespace sd::ops
