#include "harness/arrays.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "ndops/strings.h"

namespace sd::test {
namespace {

template <class T>
std::vector<T> elementsOf(const NDArray& array) {
  std::vector<T> values(array.lengthOf());
  if (!values.empty()) NDArray(values.data(), Shape(dataTypeOf<T>(), array.dims())).assign(array);
  return values;
}

std::string textAt(const NDArray& array, LongType position) {
  std::ostringstream text;
  if (isString(array.dataType())) {
    text << '"' << strings::Reader(array).texts()[position] << '"';
  } else {
    text << array.e<double>(position);
  }
  return text.str();
}

/// The first position at which the two differ, or -1.
LongType firstDifference(const NDArray& actual, const NDArray& expected, double tolerance) {
  if (isString(expected.dataType())) {
    for (LongType i = 0; i < expected.lengthOf(); ++i) {
      if (strings::bytesAt(actual, i) != strings::bytesAt(expected, i)) return i;
    }
    return -1;
  }

  if (!isFloat(expected.dataType())) {
    const std::vector<LongType> got = elementsOf<LongType>(actual);
    const auto differs = std::ranges::mismatch(got, elementsOf<LongType>(expected)).in1;
    return differs == got.end() ? -1 : differs - got.begin();
  }

  const std::vector<double> got = valuesOf(actual);
  const std::vector<double> wanted = valuesOf(expected);
  for (LongType i = 0; i < expected.lengthOf(); ++i) {
    if (got[i] == wanted[i] || (std::isnan(got[i]) && std::isnan(wanted[i]))) continue;

    const double allowed = tolerance * std::max(1.0, std::abs(wanted[i]));
    if (!std::isfinite(wanted[i]) || !(std::abs(got[i] - wanted[i]) <= allowed)) return i;
  }
  return -1;
}

}  // namespace

template <class Literal>
NDArray ArrayMaker<Literal>::operator()(DimSpan dims, std::initializer_list<Literal> values) const {
  require(productOf(dims) == std::ssize(values), "{} values do not fill the shape {}",
          values.size(), dims);

  NDArray array = zeros(dims);
  LongType position = 0;
  for (const Literal value : values) array.p(position++, value);
  return array;
}

template <class Literal>
NDArray ArrayMaker<Literal>::operator()(std::initializer_list<Literal> values) const {
  return (*this)({std::ssize(values)}, values);
}

template <class Literal>
NDArray ArrayMaker<Literal>::filled(DimSpan dims, Literal value) const {
  NDArray array = zeros(dims);
  array.assign(value);
  return array;
}

template <class Literal>
NDArray ArrayMaker<Literal>::counting(DimSpan dims, Literal first) const {
  const NDArray wide('c', dims, dataTypeOf<Literal>());
  auto* values = wide.data<Literal>();
  for (LongType i = 0; i < wide.lengthOf(); ++i) values[i] = first + static_cast<Literal>(i);
  return wide.cast(type);
}

template struct ArrayMaker<double>;
template struct ArrayMaker<LongType>;
template struct ArrayMaker<std::uint64_t>;

std::vector<double> valuesOf(const NDArray& array) {
  return elementsOf<double>(array);
}

std::string textOf(const NDArray& array) {
  constexpr LongType kShown = 12;

  std::ostringstream text;
  text << nameOf(array.dataType()) << '[';
  for (int k = 0; k < array.rankOf(); ++k) text << (k > 0 ? "," : "") << array.dims()[k];
  text << "]{";
  for (LongType i = 0; i < std::min(array.lengthOf(), kShown); ++i) {
    text << (i > 0 ? " " : "") << textAt(array, i);
  }
  text << (array.lengthOf() > kShown ? " ...}" : "}");
  return text.str();
}

double epsilonOf(DataType type) {
  switch (type) {
    case BFLOAT16: return 0x1p-7;
    case HALF: return 0x1p-10;
    case FLOAT32: return 0x1p-23;
    case DOUBLE: return 0x1p-52;
    default: return 0;
  }
}

testing::AssertionResult isClose(const NDArray& actual, const NDArray& expected, double tolerance) {
  const bool isAlike = actual.dataType() == expected.dataType() && actual.isSameShape(expected);
  const LongType position = isAlike ? firstDifference(actual, expected, tolerance) : -1;
  if (isAlike && position < 0) return testing::AssertionSuccess();

  testing::AssertionResult failure = testing::AssertionFailure();
  failure << "\n  got      " << textOf(actual) << "\n  expected " << textOf(expected);
  if (isAlike) {
    failure << "\n  element " << position << " is " << textAt(actual, position) << ", not "
            << textAt(expected, position) << " (tolerance " << tolerance << ")";
  }
  return failure;
}

testing::AssertionResult isClose(const NDArray& actual, const NDArray& expected) {
  const DataType type = expected.dataType();
  return isClose(actual, expected, (isHalfPrecision(type) ? 2 : 16) * epsilonOf(type));
}

testing::AssertionResult isEqual(const NDArray& actual, const NDArray& expected) {
  return isClose(actual, expected, 0);
}

}  // namespace sd::test
