#include "ops/embeddings/word_training.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"

namespace sd::ops::embeddings {
namespace {

constexpr int kStarterInput = 1;

/// The inputs from WordInputs::indices on.
enum Offset { kNodes, kCodes, kSyn0, kSyn1, kSyn1Neg, kExpTable, kNegTable, kAlpha, kRandomValue };

constexpr LongType kMostDraws = 1 << 16;

// The generator of the original word2vec, which is java.util.Random's.
constexpr std::uint64_t kMultiplier = 25214903917;
constexpr std::uint64_t kIncrement = 11;

kernels::Plane planeOfMatrix(const NDArray& matrix) {
  if (matrix.isEmpty()) return {nullptr, matrix.dataType(), 0, 0};

  const LongType size = elementSize(matrix.dataType());
  return {matrix.checkedBytes(), matrix.dataType(), matrix.strides()[0] * size,
          matrix.strides()[1] * size};
}

NDArray asRow(std::string_view name, const NDArray& vector) {
  if (vector.isEmpty()) return vector.view();

  std::optional<NDArray> row = views::tryReshape(vector, {1, vector.lengthOf()});
  require(row.has_value(), "{} must be a vector, got shape {}", name, vector.dims());
  return std::move(*row);
}

LongType rowCount(const NDArray& table) {
  return table.isEmpty() ? 0 : table.dims()[0];
}

void requireValuePerExample(std::string_view name, const NDArray& array, Examples examples) {
  require(array.lengthOf() >= examples.count, "{} needs a value for each of {} examples, got {}",
          name, examples.count, array.lengthOf());
}

}  // namespace

ExampleRows::ExampleRows(std::string_view name, const NDArray& array, Examples examples)
    : values_(kernels::readIntegers(array)), length_(array.lengthOf()) {
  if (!examples.isBatch || array.isEmpty()) return;

  require(array.rankOf() == 2 && array.dims()[0] == examples.count,
          "{} needs a row for each of {} examples, got shape {}", name, examples.count,
          array.dims());
  length_ = array.dims()[1];
}

PoolVector<LongType> valuePerExample(std::string_view name, const NDArray& array,
                                     Examples examples) {
  requireValuePerExample(name, array, examples);
  PoolVector<LongType> values = kernels::readIntegers(array);
  values.resize(examples.count);
  return values;
}

WordTraining::WordTraining(Context& block, WordInputs inputs, Examples examples, bool maySample)
    : block_(block),
      inputs_(inputs),
      examples_(examples),
      isInferring_(!examples.isBatch && !block.input(inputs.inferenceVector).isEmpty()),
      nodes_("indices", input(kNodes), examples),
      codes_("codes", input(kCodes), examples),
      rates_(kernels::contiguous(input(kAlpha), DOUBLE)),
      draws_(maySample ? std::max<LongType>(block.intArg(1, 0), 0) : 0) {
  checkTables();
  vocabulary_ = rowCount(input(kSyn0));
  requireValuePerExample("alpha", rates_, examples);
  checkTreePaths();
  if (draws_ > 0) readSampling();
}

void WordTraining::requireWord(std::string_view name, LongType word) const {
  require(word >= 0 && word < vocabulary_, "{} has the word {}, but syn0 has {} rows", name, word,
          vocabulary_);
}

void WordTraining::checkTables() const {
  const NDArray& syn0 = input(kSyn0);
  require(syn0.rankOf() == 2 && !syn0.isEmpty(),
          "syn0 must be a matrix that is not empty, got shape {}", syn0.dims());
  const LongType width = syn0.dims()[1];

  for (const Offset offset : {kSyn1, kSyn1Neg, kExpTable}) {
    const NDArray& table = input(offset);
    require(table.dataType() == syn0.dataType(),
            "syn0, syn1, syn1neg and exp_table must have one dtype, got {} and {}", syn0.dataType(),
            table.dataType());
    require(offset == kExpTable || table.isEmpty() || table.dims().from(1) == syn0.dims().from(1),
            "syn1 and syn1neg must be empty or have {} columns like syn0, got shape {}", width,
            table.dims());
  }

  const NDArray& inferred = block_.input(inputs_.inferenceVector);
  require(!isInferring_ || inferred.lengthOf() == width,
          "inference_vector must be empty or have {} elements, got shape {}", width,
          inferred.dims());
}

void WordTraining::checkTreePaths() const {
  require(nodes_.length() >= codes_.length(), "an example has {} codes but only {} indices",
          codes_.length(), nodes_.length());

  const LongType rows = rowCount(input(kSyn1));
  for (LongType index = 0; index < examples_.count; ++index) {
    for (const LongType node : nodes_[index].first(codes_.length())) {
      const bool isPadding = node < 0 && examples_.isBatch;
      if (!isPadding && !inputs_.toleratesBadNodes) requireWord("indices", node);
      require(node < rows || node >= vocabulary_, "indices has the node {}, but syn1 has {} rows",
              node, rows);
    }
  }
}

void WordTraining::readSampling() {
  require(draws_ <= kMostDraws, "negative_samples can be at most {}, got {}", kMostDraws, draws_);
  require(!input(kNegTable).isEmpty(), "negative sampling needs a neg_table that is not empty");
  require(rowCount(input(kSyn1Neg)) >= vocabulary_,
          "negative sampling needs a row of syn1neg for each of the {} words, got shape {}",
          vocabulary_, input(kSyn1Neg).dims());

  candidates_ = asRow("neg_table", input(kNegTable));
  candidateRow_ = planeOfMatrix(candidates_);
  seeds_ = valuePerExample("random_value", input(kRandomValue), examples_);
  starters_ = valuePerExample("ng_starter", block_.input(kStarterInput), examples_);
  for (const LongType starter : starters_) requireWord("ng_starter", starter);
}

kernels::WordTables WordTraining::outputTables() const {
  const auto table = [&](Offset offset) {
    return planeOfMatrix(block_.output(inputs_.indices + offset));
  };
  const NDArray& inferred = block_.output(inputs_.inferenceVector);

  return {.width = input(kSyn0).dims()[1],
          .words = table(kSyn0),
          .treeNodes = table(kSyn1),
          .samples = table(kSyn1Neg),
          .inferred =
              isInferring_ ? planeOfMatrix(asRow("inference_vector", inferred)) : kernels::Plane{},
          .logistic = planeOfMatrix(asRow("exp_table", input(kExpTable))),
          .logisticLength = input(kExpTable).lengthOf()};
}

void WordTraining::addTreePath(LongType index, kernels::WordExample& example) const {
  const std::span<const LongType> nodes = nodes_[index];
  const std::span<const LongType> codes = codes_[index];
  for (std::size_t k = 0; k < codes.size(); ++k) {
    if (nodes[k] >= 0 && nodes[k] < vocabulary_) {
      example.treeNodes.push_back({nodes[k], 1 - codes[k]});
    } else if (!examples_.isBatch) {
      return;
    }
  }
}

void WordTraining::addSamples(LongType index, kernels::WordExample& example) const {
  const LongType starter = starters_[index];
  example.samples.push_back({starter, 1});

  auto random = static_cast<std::uint64_t>(seeds_[index]);
  for (LongType draw = 0; draw < draws_; ++draw) {
    random = random * kMultiplier + kIncrement;
    const LongType row = drawnRow(random);
    if (row != starter) example.samples.push_back({row, 0});
  }
}

LongType WordTraining::drawnRow(std::uint64_t random) const {
  // libnd4j takes the random number as unsigned in a batch, and as signed otherwise.
  const auto remainder = [&](unsigned shift, LongType divisor) {
    if (examples_.isBatch) return static_cast<LongType>((random >> shift) % divisor);
    return std::abs((static_cast<LongType>(random) >> shift) % divisor);
  };

  const auto row = kernels::floatAt<double>(candidateRow_, remainder(16, candidates_.lengthOf()));
  if (row > -1 && row < static_cast<double>(vocabulary_)) return static_cast<LongType>(row);
  return vocabulary_ > 1 ? remainder(0, vocabulary_ - 1) + 1 : 0;
}

void WordTraining::run(kernels::WordExampleSource chooseWords) const {
  const kernels::WordTables tables = outputTables();
  for (int k = 0; k <= inputs_.inferenceVector; ++k) {
    kernels::copy(block_.input(k), block_.output(k));
  }

  const double* rates = rates_.data<double>();
  const auto source = [&](LongType index, kernels::WordExample& example) {
    example.learningRate = rates[index];
    chooseWords(index, example);
    addTreePath(index, example);
    if (draws_ > 0) addSamples(index, example);
  };

  const LongType workers = block_.intArg(0, 0) > 0 ? block_.intArg(0) : threadCount();
  const LongType cost = tables.width * (2 + codes_.length() + draws_);
  parallel_for(
      examples_.count, std::max(grainFor(cost / 4), examples_.count / workers),
      [&](LongType begin, LongType end) { kernels::learnWords(tables, source, begin, end); });
}

void allowWordInputs(OpDescriptor* op, WordInputs inputs) {
  op->setAllowedInputTypes({ALL_NUMBERS})->setSameMode(true);
  for (int k = 0; k < inputs.inferenceVector; ++k) {
    const bool isFloats = k >= inputs.indices + kSyn0 && k <= inputs.indices + kAlpha;
    op->setAllowedInputTypes(k, isFloats ? TypeSet{ALL_FLOATS} : TypeSet{ALL_INTS});
  }
  op->setAllowedInputTypes(inputs.inferenceVector, {ALL_FLOATS});
}

}  // namespace sd::ops::embeddings
