// The elements of a tensor, from whichever field or file holds them.
#pragma once

#include <ndops/ndops.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "formats/onnx/proto.h"
#include "formats/onnx/source.h"

namespace ndops::onnx {

struct ElementFormat {
  /// Integers of under 8 bits are widened to bytes.
  ndops_dtype dtype;
  int bits;
};

/// Throws for a type that cannot be read.
ElementFormat formatOf(std::int32_t type);

/// Such as "float8e4m3fn", for a type of the standard that has no dtype.
std::string nameOfExoticType(std::int32_t type);

class TensorData {
 public:
  /// Checks that there are `count` elements, before the caller makes room for them.
  TensorData(const Tensor& tensor, std::size_t count, Source& source);

  const std::vector<std::string_view>& strings() const { return strings_; }

  /// Writes `count` numbers from `first` on, dense and in the dtype of formatOf.
  void read(std::size_t first, std::size_t count, std::byte* target) const;

 private:
  void takeVarint(std::uint64_t value);

  Source& source_;
  ElementFormat format_;
  std::string_view raw_;

  /// The elements of the typed fields, as they would be in raw_data.
  std::string gathered_;
  std::vector<std::string_view> strings_;
};

}  // namespace ndops::onnx
