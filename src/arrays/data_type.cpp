#include "ndops/data_type.h"

#include "ndops/dispatch.h"
#include "ndops/error.h"

namespace sd {

const char* nameOf(DataType type) {
  switch (type) {
    case BOOL: return "bool";
    case HALF: return "float16";
    case BFLOAT16: return "bfloat16";
    case FLOAT32: return "float32";
    case DOUBLE: return "float64";
    case INT8: return "int8";
    case INT16: return "int16";
    case INT32: return "int32";
    case INT64: return "int64";
    case UINT8: return "uint8";
    case UINT16: return "uint16";
    case UINT32: return "uint32";
    case UINT64: return "uint64";
    case UTF8: return "utf8";
    case UTF16: return "utf16";
    case UTF32: return "utf32";
    case INHERIT: return "inherit";
    case ANY: return "any";
  }
  return "unknown";
}

DataType dataTypeFromCode(LongType code) {
  const auto type = static_cast<DataType>(code);
  require(type == code && (elementSize(type) > 0 || isString(type)),
          "{} is not the code of a dtype", code);
  return type;
}

double roundedTo(DataType type, double value) {
  return dispatch<ElementTypes>(
      type, [&]<class T>() { return convertElement<double>(convertElement<T>(value)); });
}

}  // namespace sd
