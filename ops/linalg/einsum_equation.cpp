#include "ops/linalg/einsum_equation.h"

#include <algorithm>

namespace sd::ops::linalg {
namespace {

constexpr std::string_view kEllipsis = "...";
constexpr std::string_view kArrow = "->";
constexpr std::size_t kLongestEquation = 4096;

bool isLetter(char symbol) {
  return (symbol >= 'a' && symbol <= 'z') || (symbol >= 'A' && symbol <= 'Z');
}

int countLetters(std::string_view term) {
  return static_cast<int>(std::ranges::count_if(term, isLetter));
}

}  // namespace

EinsumEquation::EinsumEquation(std::string_view text, std::span<const NDArray* const> operands) {
  require(text.size() <= kLongestEquation, "the equation may have {} characters, got {}",
          kLongestEquation, text.size());
  require(operands.size() <= kMostOperands, "at most {} operands are taken, got {}", kMostOperands,
          operands.size());

  const std::size_t arrow = text.find(kArrow);
  std::string_view terms = text.substr(0, arrow);
  require(std::ranges::count(terms, ',') + 1 == std::ssize(operands),
          "the equation '{}' does not have a term for each of {} operands", text, operands.size());

  for (const NDArray* operand : operands) {
    const std::string_view term = terms.substr(0, terms.find(','));
    addOperand(term, *operand);
    terms.remove_prefix(std::min(term.size() + 1, terms.size()));
  }

  if (arrow == std::string_view::npos) {
    deduceResult();
  } else {
    readResult(text.substr(arrow + kArrow.size()));
  }
}

Dims EinsumEquation::labelsOf(std::string_view term, int rank) {
  Dims labels;
  bool hasEllipsis = false;
  for (std::size_t k = 0; k < term.size(); ++k) {
    if (isLetter(term[k])) {
      labels.push_back(term[k]);
    } else if (!hasEllipsis && term.substr(k).starts_with(kEllipsis)) {
      for (int label = countLetters(term) - rank; label < 0; ++label) labels.push_back(label);
      hasEllipsis = true;
      k += kEllipsis.size() - 1;
    } else {
      require(term[k] == ' ', "the term '{}' may hold only letters and one '...'", term);
    }
  }
  return labels;
}

int EinsumEquation::indexOf(LongType label) const {
  const LongType* found = std::ranges::find(labels_, label);
  return found == labels_.end() ? -1 : static_cast<int>(found - labels_.begin());
}

int EinsumEquation::ellipsisRank() const {
  return static_cast<int>(std::ranges::count_if(labels_, [](LongType label) { return label < 0; }));
}

void EinsumEquation::addOperand(std::string_view term, const NDArray& operand) {
  const DimSpan dims = operand.dims();
  const Dims labels = labelsOf(term, dims.size());
  require(labels.size() == dims.size() && !operand.shape().isShapeless(),
          "the term '{}' does not fit shape {}", term, dims);

  Dims& indices = operands_.emplace_back();
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (indexOf(labels[axis]) < 0) {
      require(labels_.size() < kMaxRank, "the equation may have at most {} indices", kMaxRank);
      labels_.push_back(labels[axis]);
      extents_.push_back(1);
    }
    const int index = indexOf(labels[axis]);
    indices.push_back(index);

    const auto first = static_cast<int>(std::ranges::find(indices, index) - indices.begin());
    require(dims[first] == dims[axis], "the term '{}' repeats a letter on unequal axes of shape {}",
            term, dims);

    if (extents_[index] == 1) extents_[index] = dims[axis];
    require(dims[axis] == 1 || dims[axis] == extents_[index],
            "axis {} of the term '{}' has size {}, where an earlier one has {}", axis, term,
            dims[axis], extents_[index]);
  }
}

void EinsumEquation::readResult(std::string_view term) {
  for (const LongType label : labelsOf(term, countLetters(term) + ellipsisRank())) {
    const int index = indexOf(label);
    require(index >= 0 && std::ranges::count(result_, index) == 0,
            "the letters of the result '{}' must be the operands', and must not repeat", term);
    result_.push_back(index);
  }
}

/// The ellipsis, and then the letters that occur once, in the order of their codes.
void EinsumEquation::deduceResult() {
  Dims sorted = labels_;
  std::ranges::sort(sorted);
  for (const LongType label : sorted) {
    LongType uses = 0;
    for (const Dims& indices : operands_) uses += std::ranges::count(indices, indexOf(label));
    if (label < 0 || uses == 1) result_.push_back(indexOf(label));
  }
}

Dims EinsumEquation::resultDims() const {
  Dims dims;
  for (const LongType index : result_) dims.push_back(extents_[static_cast<int>(index)]);
  return dims;
}

NDArray EinsumEquation::align(DimSpan indices, const NDArray& array) const {
  Dims dims = Dims::filled(labels_.size(), 1);
  Dims strides = Dims::filled(labels_.size(), 0);
  for (int axis = 0; axis < indices.size(); ++axis) {
    if (array.dims()[axis] == 1) continue;

    // A repeated index walks a diagonal.
    const auto index = static_cast<int>(indices[axis]);
    dims[index] = array.dims()[axis];
    strides[index] += array.strides()[axis];
  }
  return array.view(Shape(array.dataType(), dims, strides, 'c'));
}

NDArray EinsumEquation::alignOperand(int operand, const NDArray& array) const {
  return align(operands_[operand], array);
}

NDArray EinsumEquation::alignResult(const NDArray& array) const {
  return align(result_, array);
}

}  // namespace sd::ops::linalg
