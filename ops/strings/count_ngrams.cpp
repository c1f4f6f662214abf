#include <algorithm>
#include <map>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

using Tokens = PoolVector<LongType>;

/// A number for each string, which is the same for equal ones of `vocabulary`, and -1 for others.
Tokens tokensOf(const NDArray& array, const NDArray& vocabulary) {
  if (!array.isS()) return kernels::readIntegers(array);

  const strings::Reader known(vocabulary);
  PoolVector<std::string_view> sorted(known.texts().begin(), known.texts().end());
  std::ranges::sort(sorted);

  const strings::Reader reader(array);
  Tokens tokens;
  for (const std::string_view text : reader.texts()) {
    const auto found = std::ranges::lower_bound(sorted, text);
    tokens.push_back(found != sorted.end() && *found == text ? found - sorted.begin() : -1);
  }
  return tokens;
}

/// The pool's n-grams as a tree of their tokens, whose root is node 0.
class NgramTree {
 public:
  static constexpr LongType kNone = -1;

  NgramTree(const Tokens& pool, Tokens starts, const Tokens& columns) {
    starts.push_back(std::ssize(pool));
    require(starts[0] >= 0 && std::ranges::is_sorted(starts),
            "starts must ascend within the pool's {} tokens", pool.size());

    std::size_t count = 0;
    for (LongType n = 1; n < std::ssize(starts); ++n) {
      const LongType tokens = starts[n] - starts[n - 1];
      require(tokens % n == 0, "{} tokens do not make whole {}-grams", tokens, n);
      for (LongType first = starts[n - 1]; first < starts[n]; first += n) {
        require(count < columns.size(), "the pool has more n-grams than the {} columns",
                columns.size());
        insert(std::span(pool).subspan(first, n), columns[count++]);
      }
    }
  }

  LongType childOf(LongType node, LongType token) const {
    const auto found = children_.find({node, token});
    return found != children_.end() ? found->second : kNone;
  }

  LongType columnOf(LongType node) const { return columns_[node]; }

 private:
  using Edge = std::pair<LongType, LongType>;

  void insert(std::span<const LongType> ngram, LongType column) {
    LongType node = 0;
    for (const LongType token : ngram) {
      const auto [edge, isNew] = children_.try_emplace({node, token}, std::ssize(columns_));
      if (isNew) columns_.push_back(kNone);
      node = edge->second;
    }
    columns_[node] = column;
  }

  std::map<Edge, LongType, std::less<Edge>, PoolAllocator<std::pair<const Edge, LongType>>>
      children_;
  Tokens columns_ = {kNone};
};

class NgramCounting {
 public:
  explicit NgramCounting(const Context& block)
      : block_(block),
        columns_(kernels::readIntegers(block.input(3))),
        shortest_(block.intArg(0)),
        longest_(block.intArg(1)),
        mostSkipped_(block.intArg(2, 0)),
        dims_(block.input(0).dims()) {
    require(dims_.size() == 1 || dims_.size() == 2, "tokens must have rank 1 or 2, got shape {}",
            dims_);
    require(block.input(0).isS() == block.input(1).isS(),
            "tokens and pool must both be strings or both integers");
    require(1 <= shortest_ && shortest_ <= longest_,
            "min_length must be in [1, max_length], got {} and {}", shortest_, longest_);
    require(mostSkipped_ >= 0, "max_skip must not be negative, got {}", mostSkipped_);
    require(!columns_.empty() && std::ranges::min(columns_) >= 0,
            "there must be some columns, and none may be negative");
    dims_.back() = checkedSum(std::ranges::max(columns_), 1);
  }

  Shape outputShape() const { return {FLOAT32, dims_}; }

  void run(const NDArray& y) const {
    const NDArray& pool = block_.input(1);
    const NgramTree tree(tokensOf(pool, pool), kernels::readIntegers(block_.input(2)), columns_);
    const Tokens tokens = tokensOf(block_.input(0), pool);
    if (y.isEmpty()) return;

    const kernels::DenseOutput counts(y, DOUBLE);
    counts.array().nullify();
    const LongType length = block_.input(0).sizeAt(-1);
    for (LongType row = 0; row < y.lengthOf() / dims_.back(); ++row) {
      for (LongType first = 0; first < length; ++first) {
        countFrom(tree, std::span(tokens).subspan(row * length + first, length - first),
                  counts.data<double>() + row * dims_.back());
      }
    }
    counts.commit();
  }

 private:
  /// Those that begin with the first token. It counts once by itself, however many gaps are tried.
  void countFrom(const NgramTree& tree, std::span<const LongType> tokens, double* counts) const {
    const auto count = [&](LongType node, LongType n) {
      const LongType column = tree.columnOf(node);
      if (n < shortest_ || column == NgramTree::kNone) return;
      counts[column] = block_.boolArg(0, false) ? 1 : counts[column] + 1;
    };
    const LongType head = tree.childOf(0, tokens[0]);
    if (head == NgramTree::kNone) return;

    count(head, 1);
    for (LongType step = 1; step < std::ssize(tokens) && step - 1 <= mostSkipped_; ++step) {
      LongType node = head;
      for (LongType n = 2; n <= longest_ && (n - 1) * step < std::ssize(tokens); ++n) {
        node = tree.childOf(node, tokens[(n - 1) * step]);
        if (node == NgramTree::kNone) break;
        count(node, n);
      }
    }
  }

  const Context& block_;
  Tokens columns_;
  LongType shortest_;
  LongType longest_;
  LongType mostSkipped_;
  Dims dims_;
};

}  // namespace

CUSTOM_OP_IMPL(count_ngrams, 4, 1, false, 0, 2) {
  NgramCounting(block).run(block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(count_ngrams) {
  return block.outputShapes(NgramCounting(block).outputShape());
}

DECLARE_TYPES(count_ngrams) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_INTS})
      ->setAllowedInputTypes(0, {ALL_INTS, ALL_STRINGS})
      ->setAllowedInputTypes(1, {ALL_INTS, ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(count_ngrams) {
  op.summary("How often each n-gram of the pool occurs in each row of strings or integers.");
  op.input("tokens").indices().shaped("[C] or [N, C]");
  op.input("pool").indices().about("the tokens of all 1-grams, then of all 2-grams, and so on");
  op.input("starts").indices().about("where the n-grams of each length begin in pool");
  op.input("columns").indices().about("where the count of each n-gram goes");
  op.intArg("min_length").intArg("max_length");
  op.intArg("max_skip", 0).about("an n-gram's tokens may have even gaps of up to so many");
  op.boolArg("binary", false).about("1 for any count above 0");
  op.output("counts").shaped("tokens with max(columns) + 1 for C").typed("float32");
  op.onnx("TfIdfVectorizer");
}

}  // namespace sd::ops
