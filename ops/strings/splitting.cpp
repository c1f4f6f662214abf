// Cutting strings into pieces, as Python's str.split does.
#include <algorithm>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

/// The bytes of the white space that `text` begins with, by Unicode's list; 0 if it is none.
std::size_t spaceAtStartOf(std::string_view text) {
  constexpr std::string_view kSpaces[] = {
      " ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\xC2\x85", "\u00A0", "\u1680",
      "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",   "\u2007", "\u2008",
      "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000"};
  for (const std::string_view space : kSpaces) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

/// The pieces of all strings of input 0, in order.
class Pieces {
 public:
  /// At the delimiter of input 1.
  explicit Pieces(const Context& block) : strings_(block.input(0)) {
    const strings::Reader delimiters(block.input(1));
    require(!delimiters.texts().empty() && !delimiters.texts()[0].empty(),
            "delimiter cannot be empty");
    splitAll(delimiters.texts()[0], -1);
  }

  /// At runs of white space if the delimiter is empty. A negative limit is none.
  Pieces(const NDArray& strings, std::string_view delimiter, LongType mostCuts)
      : strings_(strings) {
    splitAll(delimiter, mostCuts);
  }

  LongType size() const { return std::ssize(pieces_); }
  strings::Texts texts() const { return pieces_; }

  const PoolVector<LongType>& counts() const { return counts_; }
  LongType mostOfOneString() const { return counts_.empty() ? 0 : std::ranges::max(counts_); }

  /// Those of each string, followed by empty ones up to `width`.
  PoolVector<std::string_view> paddedTo(LongType width) const {
    PoolVector<std::string_view> rows(counts_.size() * width);
    auto next = pieces_.begin();
    for (std::size_t row = 0; row < counts_.size(); next += counts_[row++]) {
      std::copy_n(next, counts_[row], rows.begin() + row * width);
    }
    return rows;
  }

  /// For each piece, its string's coordinates in `dims` and then its number in that string.
  void writeIndices(DimSpan dims, LongType* indices) const {
    Dims coordinates = Dims::filled(dims.size(), 0);
    for (const LongType count : counts_) {
      for (LongType piece = 0; piece < count; ++piece) {
        for (const LongType coordinate : coordinates) *indices++ = coordinate;
        *indices++ = piece;
      }
      for (int axis = dims.size() - 1; axis >= 0 && ++coordinates[axis] == dims[axis]; --axis) {
        coordinates[axis] = 0;
      }
    }
  }

 private:
  void splitAll(std::string_view delimiter, LongType mostCuts) {
    counts_.reserve(strings_.texts().size());
    for (const std::string_view text : strings_.texts()) {
      const LongType before = size();
      if (delimiter.empty()) {
        splitAtSpaces(text, mostCuts);
      } else {
        split(text, delimiter, mostCuts);
      }
      counts_.push_back(size() - before);
    }
  }

  void splitAtSpaces(std::string_view text, LongType mostCuts) {
    for (LongType cuts = 0;; ++cuts) {
      while (const std::size_t space = spaceAtStartOf(text)) text.remove_prefix(space);
      if (text.empty()) return;

      std::size_t end = cuts == mostCuts ? text.size() : 0;
      while (end < text.size() && spaceAtStartOf(text.substr(end)) == 0) ++end;
      pieces_.push_back(text.substr(0, end));
      text.remove_prefix(end);
    }
  }

  void split(std::string_view text, std::string_view delimiter, LongType mostCuts) {
    for (LongType cuts = 0; cuts != mostCuts; ++cuts) {
      const std::size_t end = text.find(delimiter);
      if (end == std::string_view::npos) break;

      pieces_.push_back(text.substr(0, end));
      text.remove_prefix(end + delimiter.size());
    }
    pieces_.push_back(text);
  }

  strings::Reader strings_;
  PoolVector<std::string_view> pieces_;
  PoolVector<LongType> counts_;
};

Pieces piecesInRows(const Context& block) {
  const LongType mostCuts = block.intArg(0, -1);
  if (block.width() < 2) return {block.input(0), "", mostCuts};

  const strings::Reader delimiter(block.input(1));
  require(delimiter.texts().size() == 1, "delimiter must be one string, got shape {}",
          block.input(1).dims());
  return {block.input(0), delimiter.texts()[0], mostCuts};
}

}  // namespace

CUSTOM_OP_IMPL(compat_string_split, 2, 2, false, 0, 0) {
  const Pieces pieces(block);
  strings::write(pieces.texts(), block.output(1));

  const kernels::DenseOutput indices(block.output(0), INT64);
  pieces.writeIndices(block.input(0).dims(), indices.data<LongType>());
  indices.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(compat_string_split) {
  const LongType count = Pieces(block).size();
  return block.outputShapes(Shape::vector(INT64, count * (block.input(0).rankOf() + 1)),
                            Shape::vector(UTF8, count));
}

DECLARE_TYPES(compat_string_split) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_STRINGS})
      ->setAllowedOutputTypes(0, {ALL_INDICES})
      ->setAllowedOutputTypes(1, {ALL_STRINGS});
}

DESCRIBE_OP(compat_string_split) {
  op.summary(
      "The pieces between the delimiters of each string, empty ones too. For each piece, indices "
      "has its string's coordinates and then its number in that string.");
  op.input("strings").input("delimiter");
  op.output("indices").shaped("[pieces * (rank + 1)]").typed("int64");
  op.output("values").shaped("[pieces]").typed("utf8");
}

CUSTOM_OP_IMPL(split_string, 2, 1, true, 0, 0) {
  strings::write(Pieces(block).texts(), block.output(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(split_string) {
  return block.outputShapes(Shape::vector(UTF8, Pieces(block).size()));
}

DECLARE_TYPES(split_string) {
  getOpDescriptor()->setAllowedInputTypes({ALL_STRINGS})->setAllowedOutputTypes({ALL_STRINGS});
}

DESCRIBE_OP(split_string) {
  op.summary("The pieces between the delimiters of all strings, empty ones too, in one vector.");
  op.input("strings").input("delimiter").output("values").shaped("[pieces]").typed("utf8");
}

CUSTOM_OP_IMPL(string_split_padded, 1, 2, false, 0, -2) {
  const Pieces pieces = piecesInRows(block);
  strings::write(pieces.paddedTo(pieces.mostOfOneString()), block.output(0));

  const kernels::DenseOutput counts(block.output(1), INT64);
  std::ranges::copy(pieces.counts(), counts.data<LongType>());
  counts.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(string_split_padded) {
  Dims dims = block.input(0).dims();
  dims.push_back(piecesInRows(block).mostOfOneString());
  return block.outputShapes(Shape(UTF8, dims), block.input(0).shape().dense(INT64));
}

DECLARE_TYPES(string_split_padded) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_STRINGS})
      ->setAllowedOutputTypes(0, {ALL_STRINGS})
      ->setAllowedOutputTypes(1, {ALL_INDICES});
}

DESCRIBE_OP(string_split_padded) {
  op.summary("The pieces of each string along a new last axis, filled up with empty strings.");
  op.input("strings").optionalInput("delimiter");
  op.about("if it is missing or empty, the pieces are the words between white space");
  op.intArg("max_splits", -1)
      .about("the last piece is the rest of the string; negative for no limit");
  op.output("values").shaped("strings with an axis for the most pieces").typed("utf8");
  op.output("counts").shaped("like strings").typed("int64").onnx("StringSplit");
}

}  // namespace sd::ops
