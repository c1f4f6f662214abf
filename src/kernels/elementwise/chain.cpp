#include "kernels/elementwise/chain.h"

#include <algorithm>

#include "kernels/elementwise/staging.h"

namespace sd::kernels {
namespace {

using Kind = Chain::Source::Kind;

// Elements in a tile: those of all operands and links together stay in the L1 cache.
constexpr LongType kTile = 1024;

bool hasDenseRows(const Plane& plane, DataType type) {
  return plane.type == type && plane.columnStride == elementSize(type);
}

}  // namespace

Chain::Chain(std::vector<Link> links, std::vector<double> numbers)
    : links_(std::move(links)), numbers_(std::move(numbers)) {
  std::vector<int> lastReader(links_.size());
  for (int k = 0; k < std::ssize(links_); ++k) {
    for (const Source input : links_[k].inputs) {
      if (input.kind == Kind::Link) lastReader[input.index] = k;
    }
    cost_ += links_[k].kernel->signature.cost;
  }

  std::vector<int> holders;
  for (int k = 0; k < std::ssize(links_); ++k) {
    auto spent = std::ranges::find_if(holders, [&](int link) { return lastReader[link] <= k; });
    if (spent == holders.end()) spent = holders.insert(spent, k);
    *spent = k;
    tiles_.push_back(static_cast<int>(spent - holders.begin()));
  }
  tileCount_ = static_cast<int>(holders.size());
}

void Chain::map(Operands operands, const NDArray& result) const {
  Operands::Entry entries[kMaxOperands] = {result};
  for (int k = 0; k < operands.size(); ++k) entries[1 + k] = operands[k];

  const Bound bound(*this, computeType(result.dataType()));
  const auto mapBlock = [&](const Block& block) {
    Plane planes[kMostOperands];
    for (int k = 0; k < operands.size(); ++k) {
      planes[k] = planeOf(block, 1 + k, operands[k].dataType());
    }
    bound.run(std::span(planes, operands.size()), planeOf(block, 0, result.dataType()),
              {block.rows, block.columns});
  };
  Iterator({entries, 1 + operands.size()}).forEachBlock(mapBlock, grainFor(cost_));
}

Chain::Bound::Bound(const Chain& chain, DataType type)
    : chain_(chain), type_(type), numbers_(chain.numbers_.size()) {
  formulas_.reserve(chain.links_.size());
  for (const Link& link : chain.links_) {
    formulas_.emplace_back(*link.kernel, type, std::span(link.constants));
  }
  for (std::size_t k = 0; k < numbers_.size(); ++k) {
    convert(DOUBLE, &chain.numbers_[k], type, &numbers_[k], 1);
  }
}

void Chain::Bound::run(std::span<const Plane> operands, const Plane& result, Extent extent) const {
  // Short rows that follow each other are one long row.
  const auto hasNoGaps = [&](const Plane& plane) {
    return plane.rowStride == plane.columnStride * extent.columns;
  };
  if (hasNoGaps(result) && std::ranges::all_of(operands, hasNoGaps)) {
    extent = {1, extent.rows * extent.columns};
  }

  const auto isReadable = [&](const Plane& plane) {
    return hasDenseRows(plane, type_) || (plane.type == type_ && plane.columnStride == 0);
  };
  const bool runsInPlace = formulas_[0].wholeSteps(extent.columns) == extent.columns &&
                           hasDenseRows(result, type_) && std::ranges::all_of(operands, isReadable);

  Staging staging(static_cast<int>(operands.size()) + chain_.tileCount_, kTile);
  const LongType width = std::min(extent.columns, kTile);
  const LongType height = kTile / std::max<LongType>(width, 1);
  Plane parts[kMostOperands];

  for (LongType row = 0; row < extent.rows; row += height) {
    for (LongType column = 0; column < extent.columns; column += width) {
      const Extent tile = {std::min(height, extent.rows - row),
                           std::min(width, extent.columns - column)};
      for (std::size_t k = 0; k < operands.size(); ++k) parts[k] = operands[k].from(row, column);

      const std::span own(parts, operands.size());
      if (runsInPlace) {
        runTile(own, result.from(row, column), tile, staging);
      } else {
        runStagedTile(own, result.from(row, column), tile, staging);
      }
    }
  }
}

void Chain::Bound::runTile(std::span<const Plane> operands, const Plane& result, Extent extent,
                           Staging& staging) const {
  const auto tileOf = [&](int link) {
    if (link + 1 == std::ssize(formulas_)) return result;
    const int tile = static_cast<int>(operands.size()) + chain_.tiles_[link];
    return densePlane(staging.tile(tile), type_, extent);
  };
  const auto planeOf = [&](Source source) -> Plane {
    if (source.kind == Kind::Operand) return operands[source.index];
    if (source.kind == Kind::Link) return tileOf(source.index);
    return {reinterpret_cast<std::byte*>(const_cast<double*>(&numbers_[source.index])), type_, 0,
            0};
  };

  for (int link = 0; link < std::ssize(formulas_); ++link) {
    const std::byte* inputs[kMaxOperands];
    LongType strides[kMaxOperands];
    unsigned repeated = 0;
    for (int k = 0; k < formulas_[link].inputs(); ++k) {
      const Plane plane = planeOf(chain_.links_[link].inputs[k]);
      inputs[k] = plane.data;
      strides[k] = plane.rowStride;
      if (plane.columnStride == 0) repeated |= 1U << k;
    }

    const Plane output = tileOf(link);
    if (extent.rows == 1) {
      formulas_[link].run(inputs, repeated, &output.data, extent.columns);
    } else {
      formulas_[link].runRows(inputs, repeated, &output.data, extent.columns,
                              {extent.rows, strides, &output.rowStride});
    }
  }
}

/// Makes the tile one dense row.
void Chain::Bound::runStagedTile(std::span<const Plane> operands, const Plane& result,
                                 Extent extent, Staging& staging) const {
  const int count = static_cast<int>(operands.size());
  const Extent row = {1, extent.rows * extent.columns};

  Plane rows[kMostOperands];
  for (int k = 0; k < count; ++k) {
    unsigned repeated = 0;
    const std::byte* data = staging.input(k, operands[k], extent, type_, repeated);
    rows[k] = {const_cast<std::byte*>(data), type_, 0, repeated != 0 ? 0 : elementSize(type_)};
  }

  const bool isDense = Staging::isDense(result, extent, type_);
  std::byte* output = isDense ? result.data : staging.tile(count + chain_.tiles_.back());
  runTile(std::span(rows, count), densePlane(output, type_, row), row, staging);
  if (!isDense) convert(densePlane(output, type_, extent), result, extent);
}

}  // namespace sd::kernels
