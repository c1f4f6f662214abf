#pragma once

#include <cstddef>
#include <string>

#include "ndops/data_type.h"

namespace sd {

/// libnd4j's names for the functions of ndops/data_type.h.
struct DataTypeUtils {
  template <Element T>
  static constexpr DataType fromT() {
    return dataTypeOf<T>();
  }

  static DataType fromInt(int code) { return dataTypeFromCode(code); }
  static std::string asString(DataType type) { return nameOf(type); }
  static constexpr std::size_t sizeOf(DataType type) { return elementSize(type); }
  static constexpr std::size_t sizeOfElement(DataType type) { return elementSize(type); }
  static constexpr bool isR(DataType type) { return isFloat(type); }
  static constexpr bool isZ(DataType type) { return isInteger(type); }
  static constexpr bool isB(DataType type) { return type == BOOL; }
  static constexpr bool isS(DataType type) { return isString(type); }
  static constexpr DataType pickFloatingType(DataType type) {
    return isFloat(type) ? type : FLOAT32;
  }
};

}  // namespace sd
