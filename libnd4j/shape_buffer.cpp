// Shape buffers and TAD packs. Callers go on using what these hold after deleting them, and ask for
// the same ones without limit, so the handles are the interned objects themselves. writeShapeInfo
// and writeTads, which libnd4j lacks, fill the caller's memory instead and keep nothing.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include "abi.h"
#include "arrays/interned.h"
#include "helpers/ConstantShapeHelper.h"
#include "ndops/views.h"

namespace sd::libnd4j {
namespace {

/// The sub-arrays ("tensors along dimensions") that span some axes: their shape and offsets.
struct TadPack {
  const LongType* shapeInfo;
  std::vector<LongType> offsets;
};

const LongType* intern(const Shape& shape) {
  return ConstantShapeHelper::getInstance().createShapeInfo(shape);
}

/// Axes that are out of range are ignored, as in libnd4j.
AxisSet spannedAxes(const int* axes, int count, int rank) {
  require(count >= 0 && (axes != nullptr || count == 0), "the list of {} axes is not valid", count);
  if (count == 0 || axes[0] == std::numeric_limits<std::int32_t>::max()) return AxisSet::all(rank);

  AxisSet spanned;
  for (int k = 0; k < count; ++k) {
    if (axes[k] >= -rank && axes[k] < rank) spanned.insert(normalizeAxis(axes[k], rank));
  }
  return spanned;
}

/// The shape of one sub-array, and the grid on which the sub-arrays start.
struct TadLayout {
  Shape tad;
  Shape grid;
};

TadLayout splitIntoTads(const Shape& shape, AxisSet axes) {
  if (axes.size() == shape.rank()) return {shape, Shape::scalar(shape.dataType())};

  const NDArray moved = views::moveToBack(NDArray(nullptr, shape), axes);
  const int split = shape.rank() - axes.size();
  const auto part = [&](DimSpan dims, DimSpan strides) {
    const Shape rowMajor(shape.dataType(), dims, strides, 'c');
    const Shape columnMajor(shape.dataType(), dims, strides, 'f');
    const bool isColumnMajor =
        rowMajor.elementWiseStride() == 0 && columnMajor.elementWiseStride() > 0;
    return isColumnMajor ? columnMajor : rowMajor;
  };
  return {part(moved.dims().from(split), moved.strides().from(split)),
          part(moved.dims().first(split), moved.strides().first(split))};
}

void writeOffsets(const Shape& grid, LongType* offsets) {
  const LongType run = grid.rank() > 0 ? grid.dims()[grid.rank() - 1] : 1;
  const LongType step = grid.rank() > 0 ? grid.strides()[grid.rank() - 1] : 0;
  for (LongType first = 0; first < grid.length(); first += run) {
    const LongType start = grid.offsetOf(first);
    for (LongType k = 0; k < run; ++k) offsets[first + k] = start + k * step;
  }
}

TadPack packOf(const TadLayout& layout) {
  TadPack pack = {intern(layout.tad), std::vector<LongType>(layout.grid.length())};
  writeOffsets(layout.grid, pack.offsets.data());
  return pack;
}

Shape shapeFrom(int rank, const LongType* dims, const LongType* strides, int dtype, char order,
                bool isEmpty) {
  require(rank >= 0 && rank <= kMaxRank, "a rank must be in [0, {}], got {}", kMaxRank, rank);
  require(rank == 0 || (dims != nullptr && strides != nullptr),
          "the dimensions or the strides are null");

  const DataType type = dataTypeFromCode(dtype);
  const Shape shape(type, {dims, rank}, {strides, rank}, order == 'f' ? 'f' : 'c');
  return isEmpty && !shape.isEmpty() ? Shape::shapeless(type) : shape;
}

void writeInfo(const Shape& shape, LongType* shapeInfo) {
  std::copy_n(shape.info(), shape.infoLength(), &checked(shapeInfo, "room for the shapeInfo"));
}

}  // namespace

/// `shapeInfo` needs room for 2 * rank + 4 words.
LIBND4J_API void writeShapeInfo(int rank, const LongType* dims, const LongType* strides, int dtype,
                                char order, bool empty, LongType* shapeInfo) {
  guarded([&] { writeInfo(shapeFrom(rank, dims, strides, dtype, order, empty), shapeInfo); });
}

/// Gives the number of sub-arrays. `tadShapeInfo` needs as much room as `shapeInfo` has, and
/// `offsets` a word for each sub-array, unless it is null.
LIBND4J_API LongType writeTads(const LongType* shapeInfo, const int* axes, int count,
                               LongType* tadShapeInfo, LongType* offsets) {
  return guarded([&] {
    const Shape shape(shapeInfo);
    const TadLayout layout = splitIntoTads(shape, spannedAxes(axes, count, shape.rank()));
    writeInfo(layout.tad, tadShapeInfo);
    if (offsets != nullptr) writeOffsets(layout.grid, offsets);
    return layout.grid.length();
  });
}

/// The element-wise stride is worked out, whatever the caller says.
LIBND4J_API const LongType* shapeBufferEx(int rank, const LongType* dims, const LongType* strides,
                                          int dtype, char order, LongType /*ews*/,
                                          LongType extras) {
  return guarded([&] {
    return intern(shapeFrom(rank, dims, strides, dtype, order, (extras & Shape::kEmptyFlag) != 0));
  });
}

LIBND4J_API const LongType* shapeBuffer(int rank, const LongType* dims, const LongType* strides,
                                        int dtype, char order, LongType ews, bool empty) {
  return shapeBufferEx(rank, dims, strides, dtype, order, ews, empty ? Shape::kEmptyFlag : 0);
}

LIBND4J_API const LongType* getConstantShapeBufferPrimary(const LongType* buffer) {
  return buffer;
}

LIBND4J_API void deleteConstantShapeBuffer(const LongType* /*buffer*/) {}

LIBND4J_API int lengthForShapeBufferPointer(const LongType* shapeInfo) {
  return guarded([&] { return Shape(shapeInfo).infoLength(); });
}

LIBND4J_API const TadPack* tadOnlyShapeInfo(const LongType* shapeInfo, const int* axes, int count) {
  static auto* const packs = new Interned<TadPack>;

  return guarded([&] {
    const Shape shape(shapeInfo);
    const AxisSet spanned = spannedAxes(axes, count, shape.rank());

    LongType key[2 * kMaxRank + 5];
    LongType& axisBits = *std::copy_n(shape.info(), shape.infoLength(), key);
    axisBits = 0;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      axisBits = 2 * axisBits + (spanned.contains(axis) ? 1 : 0);
    }
    return &packs->get({key, shape.infoLength() + 1},
                       [&] { return packOf(splitIntoTads(shape, spanned)); });
  });
}

LIBND4J_API const LongType* getPrimaryShapeInfo(const TadPack* pack) {
  return guarded([&] { return checked(pack, "TAD pack").shapeInfo; });
}

LIBND4J_API const LongType* getPrimaryOffsets(const TadPack* pack) {
  return guarded([&] { return checked(pack, "TAD pack").offsets.data(); });
}

LIBND4J_API LongType getNumberOfTads(const TadPack* pack) {
  return guarded([&]() -> LongType { return std::ssize(checked(pack, "TAD pack").offsets); });
}

LIBND4J_API int getShapeInfoLength(const TadPack* pack) {
  return guarded([&] { return Shape(checked(pack, "TAD pack").shapeInfo).infoLength(); });
}

LIBND4J_API void deleteTadPack(const TadPack* /*pack*/) {}

}  // namespace sd::libnd4j
