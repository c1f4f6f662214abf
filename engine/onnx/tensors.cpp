#include "engine/onnx/tensors.h"

#include <algorithm>
#include <cstring>

#include "arrays/lasting_memory.h"
#include "engine/onnx/lowering.h"
#include "formats/onnx/tensor_data.h"
#include "ndops/strings.h"

namespace sd::engine {
namespace {

Shape shapeOf(DataType type, const std::vector<std::int64_t>& dims) {
  require(dims.size() <= kMaxRank, "it has {} axes, and the limit is {}", dims.size(), kMaxRank);
  return {type, Ints(dims.begin(), dims.end())};
}

class FileStore final : public Constant::Store {
 public:
  FileStore(const proto::Tensor& tensor, const Shape& shape, proto::Source& source)
      : data_(tensor, shape.length(), source), rowLength_(shape.length() / shape.dims()[0]) {}

  void read(LongType first, const NDArray& rows) const override {
    data_.read(first * rowLength_, rows.lengthOf(), rows.bytes());
  }

 private:
  proto::TensorData data_;
  LongType rowLength_;
};

Shape shapeOf(const proto::Tensor& tensor) {
  return shapeOf(static_cast<DataType>(proto::formatOf(tensor.type).dtype), tensor.dims);
}

template <class Read>
auto naming(std::string_view name, const Read& read) {
  try {
    return read();
  } catch (const std::runtime_error& error) {
    fail("the tensor '{}': {}", name, error.what());
  } catch (const Error& error) {
    fail("the tensor '{}': {}", name, error.what());
  }
}

}  // namespace

DataType dtypeOfOnnx(LongType code) try {
  const auto type = static_cast<std::int32_t>(std::clamp<LongType>(code, -1, 1000));
  const proto::ElementFormat format = proto::formatOf(type);
  require(format.bits == 0 || format.bits >= 8,
          "the element type {} is supported only for weights and inputs",
          proto::nameOfExoticType(type));
  return static_cast<DataType>(format.dtype);
} catch (const std::runtime_error& error) {
  fail("{}", error.what());
}

NDArray readTensor(const proto::Tensor& tensor, proto::Source& source) {
  return naming(tensor.name, [&] {
    const Shape shape = shapeOf(tensor);
    const proto::TensorData data(tensor, shape.length(), source);
    if (isString(shape.dataType())) return strings::make(shape.dims(), data.strings());

    NDArray array = newLastingArray(shape);
    data.read(0, shape.length(), array.bytes());
    return array;
  });
}

std::shared_ptr<const Constant> constantOf(const proto::Tensor& tensor, proto::Source& source) {
  const Shape shape = naming(tensor.name, [&] { return shapeOf(tensor); });
  if (shape.length() <= Constant::kMostSmall || isString(shape.dataType())) {
    return std::make_shared<const Constant>(readTensor(tensor, source));
  }

  return naming(tensor.name, [&] {
    return std::make_shared<const Constant>(shape,
                                            std::make_shared<FileStore>(tensor, shape, source));
  });
}

NDArray readTensor(const proto::SparseTensor& tensor, proto::Source& source) {
  const NDArray values = readTensor(tensor.values, source);
  const NDArray indices = readTensor(tensor.indices, source);

  return naming(tensor.values.name, [&] {
    require(!values.isS() && indices.dataType() == INT64,
            "a sparse tensor needs numbers, and indices of int64");
    NDArray dense(shapeOf(values.dataType(), tensor.dims));

    // The indices are positions, or a row of coordinates for each value.
    const Ints extents = indices.rankOf() == 2 ? dense.getShapeAsVector() : Ints{dense.lengthOf()};
    require(indices.lengthOf() == values.lengthOf() * std::ssize(extents),
            "indices of shape {} do not fit {} values", indices.dims(), values.lengthOf());

    const LongType* index = indices.data<LongType>();
    for (LongType k = 0; k < values.lengthOf(); ++k) {
      LongType position = 0;
      for (const LongType extent : extents) {
        require(*index >= 0 && *index < extent, "the index {} is out of range for shape {}", *index,
                dense.dims());
        position = position * extent + *index++;
      }
      std::memcpy(dense.bytes() + position * dense.sizeOfT(), values.bytes() + k * dense.sizeOfT(),
                  dense.sizeOfT());
    }
    return dense;
  });
}

}  // namespace sd::engine
