#pragma once

#include <vector>

#include "ndops/ndarray.h"

namespace sd {

/// libnd4j's ways to make an array. Those that end in an underscore give one on the heap.
struct NDArrayFactory {
  template <Element T>
  static NDArray create(T value, LaunchContext* = nullptr) {
    return NDArray::scalar(value);
  }

  template <Element T>
  static NDArray create(DataType type, T value, LaunchContext* = nullptr) {
    return NDArray::scalar(value, type);
  }

  template <Element T>
  static NDArray create(char order, const std::vector<LongType>& dims, LaunchContext* = nullptr) {
    return {order, dims, dataTypeOf<T>()};
  }

  /// `values` fill the memory from its start.
  template <Element T>
  static NDArray create(char order, const std::vector<LongType>& dims, const std::vector<T>& values,
                        LaunchContext* = nullptr) {
    NDArray array(order, dims, dataTypeOf<T>());
    require(std::ssize(values) == array.lengthOf(), "the shape {} takes {} values, got {}",
            array.dims(), array.lengthOf(), values.size());

    T* next = array.data<T>();
    for (const T value : values) *next++ = value;
    return array;
  }

  static NDArray create(char order, const std::vector<LongType>& dims, DataType type,
                        LaunchContext* = nullptr) {
    return {order, dims, type};
  }

  template <Element T>
  static NDArray* create_(T value, LaunchContext* = nullptr) {
    return new NDArray(create(value));
  }

  template <Element T>
  static NDArray* create_(char order, const std::vector<LongType>& dims, LaunchContext* = nullptr) {
    return new NDArray(create<T>(order, dims));
  }

  template <Element T>
  static NDArray* create_(char order, const std::vector<LongType>& dims,
                          const std::vector<T>& values, LaunchContext* = nullptr) {
    return new NDArray(create<T>(order, dims, values));
  }

  static NDArray* create_(char order, const std::vector<LongType>& dims, DataType type,
                          LaunchContext* = nullptr) {
    return new NDArray(order, dims, type);
  }

  template <Element T>
  static NDArray empty(LaunchContext* = nullptr) {
    return NDArray(Shape::shapeless(dataTypeOf<T>()));
  }
};

}  // namespace sd
