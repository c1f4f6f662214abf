#include "ops/recurrent/operands.h"

#include "ops/common/checks.h"

namespace sd::ops::recurrent {

InputReader::InputReader(const Context& block, int rank, int first)
    : block_(block), x_(block.input(first)), next_(first + 1) {
  require(x_.rankOf() == rank && !x_.isEmpty(),
          "x must have rank {} and some elements, got shape {}", rank, x_.dims());
}

LongType InputReader::unitsOf(std::string_view name, int ahead, int blocks) const {
  const NDArray& array = block_.input(next_ + ahead);
  require(array.rankOf() > 0 && !array.isEmpty() && array.sizeAt(-1) % blocks == 0,
          "the last length of {} must be a positive multiple of {}, got shape {}", name, blocks,
          array.dims());
  return array.sizeAt(-1) / blocks;
}

NDArray InputReader::take(std::string_view name, DimSpan dims) {
  require(next_ < block_.width(), "input {} ({}) is missing", next_, name);
  NDArray array = takeUnchecked();
  requireDims(name, array, dims);
  requireTypeLike(name, array, "x", x_);
  return array;
}

NDArray InputReader::takeIf(bool isGiven, std::string_view name, DimSpan dims) {
  return isGiven ? take(name, dims) : NDArray();
}

NDArray InputReader::takeLengths(std::string_view name, LongType batch) {
  NDArray lengths = takeUnchecked();
  require(lengths.lengthOf() == batch, "{} must have shape [{}], got {}", name, batch,
          lengths.dims());
  return lengths;
}

ShapeList* gradientShapes(Context& block, int count, const ShapeList& results) {
  for (int k = 0; k < results.size(); ++k) {
    const NDArray& g = block.input(count + k);
    require(g.shape().hasSameDims(results.shape(k)),
            "input {} must have the shape {} of result {}, got {}", count + k,
            results.shape(k).dims(), k, g.dims());
  }

  ShapeList* shapes = block.outputShapes();
  for (int k = 0; k < count; ++k) shapes->push_back(block.input(k).shape());
  return shapes;
}

void allowRecurrentTypes(OpDescriptor* op, int data) {
  op->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(data, {ALL_FLOATS})
      ->setAllowedOutputTypes({ALL_NUMBERS})
      ->setAllowedOutputTypes(data, {ALL_FLOATS})
      ->setAliasSafe(false);
}

void OutputWriter::write(Operands arrays) {
  for (int k = 0; k < arrays.size(); ++k) {
    if (!arrays[k].isEmpty()) next().assign(arrays[k]);
  }
}

int rankOf(Layout layout) {
  if (layout == Layout::OneItem) return 1;
  return layout == Layout::OneStep ? 2 : 3;
}

NDArray timeMajor(const NDArray& sequence, Layout layout, bool isBackward) {
  if (isBackward) {
    const NDArray forward = timeMajor(sequence, layout);
    return views::slice(forward, 0, forward.sizeAt(0) - 1, forward.sizeAt(0), -1);
  }

  switch (layout) {
    case Layout::BatchTimeFeature: return views::permute(sequence, {1, 0, 2});
    case Layout::BatchFeatureTime: return views::permute(sequence, {2, 0, 1});
    case Layout::OneStep: return views::insertAxis(sequence, 0);
    case Layout::OneItem: return views::insertAxis(views::insertAxis(sequence, 0), 0);
    default: return sequence.view();
  }
}

Dims withFeatures(const NDArray& sequence, Layout layout, LongType features) {
  Dims dims = sequence.dims();
  dims[layout == Layout::BatchFeatureTime ? 1 : dims.size() - 1] = features;
  return dims;
}

NDArray blockOf(const NDArray& array, int index, int count) {
  const LongType width = array.sizeAt(-1) / count;
  return views::slice(array, array.rankOf() - 1, index * width, width);
}

}  // namespace sd::ops::recurrent
