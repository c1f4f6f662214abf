#include "engine/saving/elements.h"

#include <algorithm>

#include "engine/onnx/tensors.h"
#include "formats/onnx/tensor_data.h"
#include "ndops/strings.h"

namespace sd::engine {
namespace {

namespace proto = ndops::onnx;

/// The first element goes into the lowest bits of a byte.
void writeNarrowed(const Constant& constant, int type, const proto::Sink& sink) {
  const proto::ElementFormat format = proto::formatOf(type);
  const int range = 1 << format.bits;
  const int least = format.dtype == NDOPS_INT8 ? -range / 2 : 0;
  int byte = 0;
  int filled = 0;

  writeElements(constant, [&](std::string_view wide) {
    std::string narrow;
    for (const char element : wide) {
      const int value = least < 0 ? static_cast<std::int8_t>(element) : element & 0xff;
      require(value >= least && value < least + range, "a weight of {} cannot hold {}",
              proto::nameOfExoticType(type), value);
      byte |= (value & (range - 1)) << filled;
      filled = (filled + format.bits) % 8;
      if (filled == 0) narrow += static_cast<char>(std::exchange(byte, 0));
    }
    sink(narrow);
  });
  if (filled != 0) sink(std::string(1, static_cast<char>(byte)));
}

}  // namespace

void writeElements(const Constant& constant, FunctionRef<void(std::string_view)> write) {
  const auto writeArray = [&](const NDArray& array) {
    const bool isDense = array.shape().isContiguous() && array.ordering() == 'c';
    const NDArray dense = isDense ? array.view() : array.dup('c');
    write({reinterpret_cast<const char*>(dense.bytes()), byteCountOf(dense.shape())});
  };

  const Shape& shape = constant.shape();
  if (shape.length() == 0) return;
  if (constant.isSmall()) return writeArray(constant.value()->tensor());

  constexpr LongType kPieceElements = 1 << 20;
  const LongType rows = shape.dims()[0];
  const LongType step = divideRoundingUp(kPieceElements, shape.length() / rows);
  for (LongType first = 0; first < rows; first += step) {
    writeArray(constant.rows(first, std::min(step, rows - first)));
  }
}

std::int32_t onnxTypeOf(DataType type) {
  using namespace proto;
  for (const ElementType code : {kFloat, kUint8, kInt8, kUint16, kInt16, kInt32, kInt64, kString,
                                 kBool, kFloat16, kDouble, kUint32, kUint64, kBfloat16}) {
    if (static_cast<DataType>(formatOf(code).dtype) == type) return code;
  }
  fail("ONNX has no dtype {}", type);
}

proto::Elements elementsOf(std::shared_ptr<const Constant> constant, int storedType) {
  const Shape shape = constant->shape();
  proto::Elements elements = {onnxTypeOf(shape.dataType()),
                              {shape.dims().begin(), shape.dims().end()}};
  if (shape.isShapeless()) elements.dims = {0};

  if (isString(shape.dataType())) {
    const std::shared_ptr<const Value> value = constant->value();
    const strings::Reader reader(value->tensor());
    elements.strings.assign(reader.texts().begin(), reader.texts().end());
  } else if (isWidenedToBytes(storedType) &&
             static_cast<DataType>(proto::formatOf(storedType).dtype) == shape.dataType()) {
    elements.type = storedType;
    elements.numbers =
        proto::Encoding(divideRoundingUp(shape.length() * proto::formatOf(storedType).bits, 8),
                        [constant = std::move(constant), storedType](const proto::Sink& sink) {
                          writeNarrowed(*constant, storedType, sink);
                        });
  } else {
    elements.numbers = proto::Encoding(byteCountOf(shape),
                                       [constant = std::move(constant)](const proto::Sink& sink) {
                                         writeElements(*constant, sink);
                                       });
  }
  return elements;
}

proto::Encoding tensorOf(NDArray&& array) {
  const auto constant = std::make_shared<const Constant>(std::move(array));
  return proto::TensorWriter().tensor({}, elementsOf(constant));
}

}  // namespace sd::engine
