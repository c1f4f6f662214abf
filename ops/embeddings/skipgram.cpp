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
  embeddings::describeWordInputs(op.input("target").input("ng_starter"));
  op.input("inference_vector").boolArg("is_inference", false).boolArg("precise_mode", false);
}

}  // namespace sd::ops
