#include "kernels/layers/word_vectors.h"

#include "kernels/moving/convert.h"
#include "kernels/moving/prefetch.h"

#define NDOPS_KERNEL_FILE "kernels/layers/word_vectors.cpp"
#include "simd/each_target.h"

NDOPS_BEGIN_TARGET_CODE

/// The table of the logistic function spans this much on either side of 0.
constexpr int kLogisticReach = 6;

template <class T>
class WordLearner {
  using V = Vec<T>;

 public:
  explicit WordLearner(const WordTables& tables)
      : tables_(tables),
        width_(tables.width),
        padded_(divideRoundingUp(width_, V::kLanes) * V::kLanes),
        slotsPerUnit_(static_cast<T>(tables.logisticLength) / (2 * kLogisticReach)),
        memory_(3 * padded_) {}

  /// Prefetches the example's rows, which lie anywhere in tables far larger than the cache.
  void prefetch(const WordExample& example) const {
    for (const LongType word : example.bag) prefetch(tables_.words, word);
    for (const WordTarget& node : example.treeNodes) prefetch(tables_.treeNodes, node.row);
    for (const WordTarget& sample : example.samples) prefetch(tables_.samples, sample.row);
  }

  void learn(const WordExample& example) {
    const auto rate = static_cast<T>(example.learningRate);
    averageBag(example);
    for (const WordTarget& node : example.treeNodes) trainOn(tables_.treeNodes, node, rate, false);
    for (const WordTarget& sample : example.samples) trainOn(tables_.samples, sample, rate, true);

    if (isInferring()) {
      addErrorTo(tables_.inferred, 0);
    } else {
      for (const LongType word : example.learners) addErrorTo(tables_.words, word);
    }
  }

 private:
  // The hidden vector and its error are padded to whole vectors.
  T* hidden() { return memory_.data(); }
  T* error() { return memory_.data() + padded_; }
  T* staged() { return memory_.data() + 2 * padded_; }

  bool isInferring() const { return tables_.inferred.data != nullptr; }

  static bool hasPlainRows(const Plane& table) {
    return table.type == dataTypeOf<T>() && table.columnStride == sizeof(T);
  }

  Plane stagedPlane() {
    return densePlane(reinterpret_cast<std::byte*>(staged()), dataTypeOf<T>(), {1, width_});
  }

  HWY_INLINE void prefetch(const Plane& table, LongType row) const {
    if (hasPlainRows(table)) prefetchRow(table.from(row, 0).data, width_ * sizeof(T));
  }

  /// The row itself if it is dense and of type T; else a copy, which storeRow() writes back.
  HWY_INLINE T* loadRow(const Plane& table, LongType row) {
    if (hasPlainRows(table)) return reinterpret_cast<T*>(table.from(row, 0).data);

    convert(table.from(row, 0), stagedPlane(), {1, width_});
    return staged();
  }

  HWY_INLINE void storeRow(const Plane& table, LongType row) {
    if (!hasPlainRows(table)) convert(stagedPlane(), table.from(row, 0), {1, width_});
  }

  /// Calls `step(column, vector)` along `row`, and with kWrites stores what that gives.
  template <bool kWrites, class Step>
  HWY_INLINE void forEachVector(T* row, const Step& step) const {
    const LongType width = width_;
    LongType i = 0;
    for (; i + V::kLanes <= width; i += V::kLanes) {
      const V result = step(i, V::load(row + i));
      if constexpr (kWrites) result.store(row + i);
    }
    if (i < width) {
      const V result = step(i, V::load(row + i, width - i));
      if constexpr (kWrites) result.store(row + i, width - i);
    }
  }

  void averageBag(const WordExample& example) {
    T* const h = hidden();
    std::fill_n(h, 2 * padded_, 0);

    const auto add = [h](LongType i, V w) HWY_ATTR {
      (V::load(h + i) + w).store(h + i);
      return w;
    };
    for (const LongType word : example.bag) forEachVector<false>(loadRow(tables_.words, word), add);
    if (isInferring()) forEachVector<false>(loadRow(tables_.inferred, 0), add);

    const LongType count = std::ssize(example.bag) + (isInferring() ? 1 : 0);
    if (count <= 1) return;
    for (LongType i = 0; i < padded_; i += V::kLanes) (V::load(h + i) / count).store(h + i);
  }

  /// One step of logistic regression. Beyond the table's range, the prediction is 0 or 1 if
  /// `saturates`, and otherwise the step is skipped.
  HWY_INLINE void trainOn(const Plane& table, WordTarget target, T rate, bool saturates) {
    const T* const h = hidden();
    T* const row = loadRow(table, target.row);

    V products = 0;
    forEachVector<false>(
        row, [&](LongType i, V w) HWY_ATTR { return products = fma(w, V::load(h + i), products); });
    const T z = sumOfLanes(products);
    const T slot = (z + kLogisticReach) * slotsPerUnit_;

    T prediction = z > 0 ? 1 : 0;
    if (z >= -kLogisticReach && z < kLogisticReach &&
        static_cast<LongType>(slot) < tables_.logisticLength) {
      prediction = floatAt<T>(tables_.logistic, static_cast<LongType>(slot));
    } else if (!(saturates && std::abs(z) > kLogisticReach)) {
      return;
    }
    apply((static_cast<T>(target.label) - prediction) * rate, row);
    if (!isInferring()) storeRow(table, target.row);
  }

  HWY_INLINE void apply(V g, T* row) {
    const T* const h = hidden();
    T* const e = error();
    const auto step = [=](LongType i, V w) HWY_ATTR {
      fma(g, w, V::load(e + i)).store(e + i);
      return fma(g, V::load(h + i), w);
    };

    if (isInferring()) {
      forEachVector<false>(row, step);
    } else {
      forEachVector<true>(row, step);
    }
  }

  void addErrorTo(const Plane& table, LongType row) {
    const T* const e = error();
    forEachVector<true>(loadRow(table, row),
                        [e](LongType i, V w) HWY_ATTR { return w + V::load(e + i); });
    storeRow(table, row);
  }

  const WordTables tables_;
  const LongType width_;
  const LongType padded_;
  const T slotsPerUnit_;
  PoolVector<T> memory_;
};

template <class T>
void learnInOrder(const WordTables& tables, WordExampleSource source, LongType begin,
                  LongType end) {
  WordLearner<T> learner(tables);

  // Each example is prefetched while the one before it is learnt.
  WordExample examples[2];
  for (LongType k = begin; k <= end; ++k) {
    if (k < end) {
      WordExample& next = examples[k % 2];
      next.clear();
      source(k, next);
      learner.prefetch(next);
    }
    if (k > begin) learner.learn(examples[(k - 1) % 2]);
  }
}

NDOPS_END_TARGET_CODE

#if HWY_ONCE

void sd::kernels::learnWords(const WordTables& tables, WordExampleSource source, LongType begin,
                             LongType end) {
  dispatch<RealTypes>(computeType(tables.words.type), [&]<class T>() {
    NDOPS_FOR_TARGET(learnInOrder<T>)(tables, source, begin, end);
  });
}

#endif
