// What skipgram and cbow share: the tables, the tree paths and the negative samples.
#pragma once

#include <span>

#include "kernels/layers/word_vectors.h"
#include "ndops/op.h"

namespace sd::ops::embeddings {

/// One call's examples: a single one, or a batch, which libnd4j treats a little differently.
struct Examples {
  bool isBatch;
  LongType count;
};

/// An integer input with an equally long row for each example.
class ExampleRows {
 public:
  ExampleRows(std::string_view name, const NDArray& array, Examples examples);

  LongType length() const { return length_; }
  std::span<const LongType> all() const { return values_; }
  std::span<const LongType> operator[](LongType example) const {
    return all().subspan(example * length_, length_);
  }

 private:
  PoolVector<LongType> values_;
  LongType length_;
};

/// An integer input with a value for each example. Any more are ignored.
PoolVector<LongType> valuePerExample(std::string_view name, const NDArray& array,
                                     Examples examples);

/// Where an op has the inputs that both take.
struct WordInputs {
  /// indices, codes, syn0, syn1, syn1neg, exp_table, neg_table, alpha and random_value, in a row.
  int indices;
  int inferenceVector;

  /// Whether a tree index outside the vocabulary is passed over, or refused.
  bool toleratesBadNodes;
};

/// Checks one call, and trains. The tables change in the outputs.
class WordTraining {
 public:
  WordTraining(Context& block, WordInputs inputs, Examples examples, bool maySample);

  bool isInferring() const { return isInferring_; }

  /// Throws unless `word` is a row of syn0.
  void requireWord(std::string_view name, LongType word) const;

  /// `chooseWords` fills in an example's bag and learners.
  void run(kernels::WordExampleSource chooseWords) const;

 private:
  const NDArray& input(int offset) const { return block_.input(inputs_.indices + offset); }

  void checkTables() const;
  void checkTreePaths() const;
  void readSampling();
  kernels::WordTables outputTables() const;

  void addTreePath(LongType index, kernels::WordExample& example) const;
  void addSamples(LongType index, kernels::WordExample& example) const;
  LongType drawnRow(std::uint64_t random) const;

  Context& block_;
  WordInputs inputs_;
  Examples examples_;
  bool isInferring_;
  LongType vocabulary_ = 0;
  ExampleRows nodes_;
  ExampleRows codes_;
  NDArray rates_;

  // Negative sampling, which is off without draws.
  LongType draws_;
  PoolVector<LongType> starters_;
  PoolVector<LongType> seeds_;
  NDArray candidates_;
  kernels::Plane candidateRow_ = {};
};

/// The rules for the inputs that both ops take; all others are integers.
void allowWordInputs(OpDescriptor* op, WordInputs inputs);

}  // namespace sd::ops::embeddings
