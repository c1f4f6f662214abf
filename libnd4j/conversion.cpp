// Casts of dense buffers, and the threshold encoding with which gradients are compressed.
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <span>

#include "abi.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "tads.h"

namespace sd::libnd4j {
namespace {

/// These functions number the dtypes in their own way.
constexpr int kThresholdCode = 8;

DataType typeFor(int code) {
  switch (code) {
    case 1: return INT8;
    case 2: return UINT8;
    case 3: return HALF;
    case 4: return INT16;
    case 6: return FLOAT32;
    case 7: return DOUBLE;
    default: fail("convertTypes has no type with the code {}", code);
  }
}

/// An entry of +-(k + 1) stands for +-threshold at position k, and one of 0 for nothing.
struct Encoding {
  explicit Encoding(void* words) : header(&checked(static_cast<std::int32_t*>(words), "encoding")) {
    require(capacity() >= 0, "an encoding cannot have room for {} entries", capacity());
  }

  std::int32_t capacity() const { return header[0]; }
  float threshold() const { return std::bit_cast<float>(header[2]); }
  std::span<std::int32_t> entries() const { return {header + 4, header + 4 + capacity()}; }

  std::int32_t* header;
};

void encode(const NDArray& x, const Encoding& encoding) {
  require(x.lengthOf() < std::numeric_limits<std::int32_t>::max(),
          "{} elements are too many for the threshold encoding", x.lengthOf());
  const NDArray wide = x.cast(DOUBLE);
  double* values = wide.data<double>();

  encoding.header[1] = static_cast<std::int32_t>(x.lengthOf());
  std::int32_t position = 0;
  for (std::int32_t& entry : encoding.entries()) {
    while (position < x.lengthOf() && !(std::abs(values[position]) >= encoding.threshold())) {
      ++position;
    }
    entry = 0;
    if (position == x.lengthOf()) continue;

    const int sign = values[position] < 0 ? -1 : 1;
    values[position] -= static_cast<double>(sign) * encoding.threshold();
    entry = sign * ++position;
  }
  kernels::copy(wide, x);
}

void decode(const Encoding& encoding, const NDArray& z) {
  const NDArray wide = z.cast(DOUBLE);
  double* values = wide.data<double>();

  for (const LongType entry : encoding.entries()) {
    require(std::abs(entry) <= z.lengthOf(), "the entry {} lies past the {} elements of the result",
            entry, z.lengthOf());
    if (entry != 0) values[std::abs(entry) - 1] += (entry < 0 ? -1.0 : 1.0) * encoding.threshold();
  }
  kernels::copy(wide, z);
}

}  // namespace

LIBND4J_API void convertTypes(Ignored, int from, void* x, LongType length, int to, void* z) {
  guarded([&] {
    const auto source = [&] { return vectorOver(x, typeFor(from), length, "the source"); };
    const auto target = [&] { return vectorOver(z, typeFor(to), length, "the target"); };

    if (to == kThresholdCode) {
      encode(source(), Encoding(z));
    } else if (from == kThresholdCode) {
      decode(Encoding(x), target());
    } else {
      kernels::assign(source(), target());
    }
  });
}

LIBND4J_API int estimateThreshold(Ignored, void* x, const LongType* info, int length,
                                  float threshold) {
  return guarded([&] {
    const NDArray wide =
        kernels::contiguous(vectorOver(x, Shape(info).dataType(), length, "x"), DOUBLE);

    int count = 0;
    for (const double value : std::span(wide.data<double>(), length)) {
      count += std::abs(value) >= threshold ? 1 : 0;
    }
    return count;
  });
}

}  // namespace sd::libnd4j
