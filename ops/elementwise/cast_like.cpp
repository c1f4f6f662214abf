#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "kernels/moving/copy.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

/// Nothing unless all of `text` is a T.
template <class T>
std::optional<T> parseWhole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);

  T value = 0;
  const char* end = std::to_address(text.end());
  const std::from_chars_result result = std::from_chars(std::to_address(text.begin()), end, value);
  return result.ec == std::errc() && result.ptr == end ? std::optional(value) : std::nullopt;
}

/// Integers are read as such, since a float64 would lose their last digits.
void parseInto(std::string_view text, const NDArray& y, LongType position) {
  if (y.isZ()) {
    if (const auto value = parseWhole<LongType>(text)) return y.p(position, *value);
    if (const auto value = parseWhole<std::uint64_t>(text)) return y.p(position, *value);
  }

  const std::optional<double> value = parseWhole<double>(text);
  if (!value) fail("the text '{}' is not a number that float64 holds", text.substr(0, 80));
  y.p(position, *value);
}

void parseNumbers(const NDArray& x, const NDArray& y) {
  const strings::Reader reader(x);
  for (LongType k = 0; k < y.lengthOf(); ++k) parseInto(reader.texts()[k], y, k);
}

/// The shortest text that is read back as `value`.
template <class T>
std::string spelling(T value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "INF" : "-INF";

  char digits[32];
  return {digits, std::to_chars(digits, std::end(digits), value).ptr};
}

std::string spellingAt(const NDArray& x, LongType position) {
  if (x.dataType() == DOUBLE) return spelling(x.e<double>(position));
  if (x.isR()) return spelling(x.e<float>(position));
  return x.dataType() == UINT64 ? std::to_string(x.e<std::uint64_t>(position))
                                : std::to_string(x.e<LongType>(position));
}

void spellNumbers(const NDArray& x, const NDArray& y) {
  std::vector<std::string> texts(x.lengthOf());
  for (LongType k = 0; k < x.lengthOf(); ++k) texts[k] = spellingAt(x, k);
  strings::write(std::vector<std::string_view>(texts.begin(), texts.end()), y);
}

void requireNoLoss(const NDArray& x, DataType type) {
  const bool narrows = x.isR() ? !isFloat(type) : x.isZ() && type == BOOL;
  require(!narrows, "{} would lose values as {}: cast the array that it meets first", x.dataType(),
          type);
  if (!x.isZ() || !isInteger(type) || x.dataType() == type) return;

  // As float64, a number that has wrapped round always differs.
  require(x.cast(type).asVectorT<double>() == x.asVectorT<double>(), "the integers do not fit {}",
          type);
}

std::optional<NDArray> viewIfOfOneType(const Context& block, int /*output*/) {
  const NDArray& x = block.input(0);
  if (x.dataType() != block.input(1).dataType()) return std::nullopt;
  return x.view();
}

}  // namespace

CUSTOM_OP_IMPL(cast_like, 2, 1, false, 0, 0) {
  const NDArray& x = block.input(0);
  const NDArray& y = block.output(0);
  if (y.isEmpty()) return Status::OK;
  if (block.boolArg(0, false)) requireNoLoss(x, y.dataType());

  if (x.isS() && y.isS()) {
    strings::write(strings::Reader(x).texts(), y);
  } else if (x.isS()) {
    parseNumbers(x, y);
  } else if (y.isS()) {
    spellNumbers(x, y);
  } else {
    kernels::copy(x, y);
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(cast_like) {
  return block.outputShapes(block.input(0).shape().dense(block.input(1).dataType()));
}

DECLARE_TYPES(cast_like) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
}

DESCRIBE_OP(cast_like) {
  op.summary("x converted to the dtype of another array. Strings hold numbers in decimal.");
  op.input("x").input("like").shapeOnly().output("y").shaped("like x").typed("like like");
  op.boolArg("exact", false)
      .about("refuses floats as integers, numbers as bools, and integers that do not fit");
  op.viewOf(viewIfOfOneType).gradient("cast_bp").onnx("CastLike");
  op.keepsLayout();
}

}  // namespace sd::ops
