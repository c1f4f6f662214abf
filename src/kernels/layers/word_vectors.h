// word2vec's training step. A skip-gram example is a bag of words with a single word in it.
#pragma once

#include "kernels/moving/plane.h"
#include "ndops/function_ref.h"
#include "ndops/memory_pool.h"

namespace sd::kernels {

/// Tables of floats with `width` columns, which training changes where they are.
struct WordTables {
  LongType width;
  Plane words;
  Plane treeNodes;
  Plane samples;

  /// A document vector to infer, or null data. It joins every bag, and nothing else is updated.
  Plane inferred;

  /// One row: the logistic function at even steps of [-6, 6).
  Plane logistic;
  LongType logisticLength;
};

/// A row of output weights, and the label, 0 or 1, that its logistic regression should predict.
struct WordTarget {
  LongType row;
  LongType label;
};

/// All rows must be within their tables.
struct WordExample {
  void clear() {
    bag.clear();
    learners.clear();
    treeNodes.clear();
    samples.clear();
  }

  /// The words whose mean is the hidden vector, and those that its error is added to.
  PoolVector<LongType> bag;
  PoolVector<LongType> learners;

  /// For the hierarchical softmax, and for negative sampling.
  PoolVector<WordTarget> treeNodes;
  PoolVector<WordTarget> samples;
  double learningRate = 0;
};

/// Fills in example number `index`, whose lists start empty.
using WordExampleSource = FunctionRef<void(LongType index, WordExample& example)>;

/// Learns from the examples [begin, end) in order, on the calling thread. Other threads may work on
/// the same tables without locks, as in word2vec (Hogwild): an update may then be lost.
void learnWords(const WordTables& tables, WordExampleSource source, LongType begin, LongType end);

/// One element of a row of floats.
template <class T>
[[gnu::always_inline]] inline T floatAt(const Plane& row, LongType column) {
  const std::byte* element = row.data + column * row.columnStride;
  switch (row.type) {
    case FLOAT32: return static_cast<T>(*reinterpret_cast<const float*>(element));
    case DOUBLE: return static_cast<T>(*reinterpret_cast<const double*>(element));
    case HALF: return convertElement<T>(*reinterpret_cast<const float16*>(element));
    default: return convertElement<T>(*reinterpret_cast<const bfloat16*>(element));
  }
}

}  // namespace sd::kernels
