// Cutting strings at a delimiter, as Python's str.split(sep) does.
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

/// The pieces of all strings of input 0, in order.
class Pieces {
 public:
  explicit Pieces(const Context& block) : strings_(block.input(0)) {
    const strings::Reader delimiters(block.input(1));
    require(!delimiters.texts().empty() && !delimiters.texts()[0].empty(),
            "delimiter cannot be empty");

    counts_.reserve(strings_.texts().size());
    for (const std::string_view text : strings_.texts()) split(text, delimiters.texts()[0]);
  }

  LongType size() const { return std::ssize(pieces_); }
  strings::Texts texts() const { return pieces_; }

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
  void split(std::string_view text, std::string_view delimiter) {
    const LongType before = size();
    for (std::size_t end = 0; (end = text.find(delimiter)) != std::string_view::npos;) {
      pieces_.push_back(text.substr(0, end));
      text.remove_prefix(end + delimiter.size());
    }
    pieces_.push_back(text);
    counts_.push_back(size() - before);
  }

  strings::Reader strings_;
  PoolVector<std::string_view> pieces_;
  PoolVector<LongType> counts_;
};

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

}  // namespace sd::ops
