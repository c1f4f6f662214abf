#include "formats/onnx/tensor_data.h"

#include <algorithm>
#include <bit>
#include <stdexcept>

#include "formats/onnx/fields.h"

namespace ndops::onnx {
namespace {

static_assert(std::endian::native == std::endian::little, "raw_data is copied as it is");

template <class T>
std::string_view bytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

/// The first element lies in the lowest bits of a byte.
void widen(std::string_view packed, ElementFormat format, std::size_t first, std::size_t count,
           std::byte* target) {
  const int perByte = 8 / format.bits;
  const int range = 1 << format.bits;
  for (std::size_t k = first; k < first + count; ++k) {
    const int value = (packed[k / perByte] >> (k % perByte * format.bits)) & (range - 1);
    const bool isNegative = format.dtype == NDOPS_INT8 && value >= range / 2;
    target[k - first] = static_cast<std::byte>(isNegative ? value - range : value);
  }
}

}  // namespace

std::string nameOfExoticType(std::int32_t type) {
  constexpr std::int32_t kFirst = 14;
  constexpr const char* kNames[] = {
      "complex64",  "complex128",     "bfloat16", "float8e4m3fn", "float8e4m3fnuz",
      "float8e5m2", "float8e5m2fnuz", "uint4",    "int4",         "float4e2m1",
      "float8e8m0", "uint2",          "int2",     "float6e2m3",   "float6e3m2"};
  const bool isKnown = type >= kFirst && type < kFirst + std::ssize(kNames);
  return isKnown ? kNames[type - kFirst] : "number " + std::to_string(type);
}

ElementFormat formatOf(std::int32_t type) {
  switch (type) {
    case kBool: return {NDOPS_BOOL, 8};
    case kString: return {NDOPS_UTF8, 0};
    case kFloat16: return {NDOPS_FLOAT16, 16};
    case kBfloat16: return {NDOPS_BFLOAT16, 16};
    case kFloat: return {NDOPS_FLOAT32, 32};
    case kDouble: return {NDOPS_FLOAT64, 64};
    case kInt2: return {NDOPS_INT8, 2};
    case kInt4: return {NDOPS_INT8, 4};
    case kInt8: return {NDOPS_INT8, 8};
    case kInt16: return {NDOPS_INT16, 16};
    case kInt32: return {NDOPS_INT32, 32};
    case kInt64: return {NDOPS_INT64, 64};
    case kUint2: return {NDOPS_UINT8, 2};
    case kUint4: return {NDOPS_UINT8, 4};
    case kUint8: return {NDOPS_UINT8, 8};
    case kUint16: return {NDOPS_UINT16, 16};
    case kUint32: return {NDOPS_UINT32, 32};
    case kUint64: return {NDOPS_UINT64, 64};
    default:
      throw std::runtime_error("the element type " + nameOfExoticType(type) + " is not supported");
  }
}

TensorData::TensorData(const Tensor& tensor, std::size_t count, Source& source) try
    : source_(source), format_(formatOf(tensor.type)) {
  std::vector<Property> place;
  bool isExternal = false;

  for (Message message = messageIn(tensor.message); message.next();) {
    switch (message.tag_and_type()) {
      case bytesField(9): raw_ = takeBytes(message); break;
      case bytesField(6): strings_.push_back(takeBytes(message)); break;
      case bytesField(4):
      case bytesField(10): gathered_ += takeBytes(message); break;
      case floatField(4): gathered_ += bytesOf(message.get_float()); break;
      case doubleField(10): gathered_ += bytesOf(message.get_double()); break;
      case varintField(5):
      case varintField(7):
      case varintField(11): takeVarint(message.get_uint64()); break;
      case bytesField(5):
      case bytesField(7):
      case bytesField(11):
        for (const std::uint64_t value : message.get_packed_uint64()) takeVarint(value);
        break;
      case bytesField(13): place.push_back(readProperty(message.get_message())); break;
      case varintField(14): isExternal = message.get_int32() != 0; break;
      default: message.skip();
    }
  }

  const bool isText = tensor.type == kString;
  const std::size_t needed =
      isText ? count : count / 8 * format_.bits + (count % 8 * format_.bits + 7) / 8;
  if (isExternal && !isText) raw_ = source.externalData(place, needed);

  const std::size_t found = isText ? strings_.size() : (raw_.empty() ? gathered_ : raw_).size();
  if (found != needed) {
    throw std::runtime_error("its shape needs " + std::to_string(needed) +
                             (isText ? " strings" : " bytes") + ", and it has " +
                             std::to_string(found));
  }
} catch (const protozero::exception&) {
  throw std::runtime_error("its elements are damaged");
}

void TensorData::takeVarint(std::uint64_t value) {
  gathered_ += bytesOf(value).substr(0, std::max(format_.bits / 8, 1));
}

void TensorData::read(std::size_t first, std::size_t count, std::byte* target) const {
  const std::string_view bytes = raw_.empty() ? std::string_view(gathered_) : raw_;
  if (format_.bits < 8) return widen(bytes, format_, first, count, target);

  const std::size_t width = format_.bits / 8;
  source_.copy(bytes.substr(first * width, count * width), target);
  if (format_.dtype == NDOPS_BOOL) {
    std::replace_if(
        target, target + count, [](std::byte flag) { return flag != std::byte{0}; }, std::byte{1});
  }
}

}  // namespace ndops::onnx
