// The block formats of GGUF files, but for those that need a lattice's codebook.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

/// The bytes of one block, whose fields are found by their offsets.
struct GgufBlock {
  template <class T>
  T read(int offset) const {
    std::array<std::uint8_t, sizeof(T)> field;
    std::memcpy(field.data(), bytes + offset, sizeof(T));
    return std::bit_cast<T>(field);
  }

  float half(int offset) const { return static_cast<float>(read<float16>(offset)); }
  float signedByte(int offset) const { return read<std::int8_t>(offset); }

  /// Number i of a list of narrow ones. They fill the lowest bits of `run` bytes, then the next
  /// bits of the same bytes, and so on, before they go on to the next run.
  int narrow(int offset, int bits, int run, int i) const {
    const int planes = 8 / bits;
    const int byte = bytes[offset + i / (run * planes) * run + i % run];
    return (byte >> (i / run % planes * bits)) & ((1 << bits) - 1);
  }

  const std::uint8_t* bytes;
};

/// The head of q4_k and q5_k has a scale and a minimum of 6 bits for each 32 levels.
float withScaleAndMinimum(GgufBlock b, int i, int level) {
  const std::uint8_t* head = b.bytes + 4;
  const int k = i / 32;
  const int scale = k < 4 ? head[k] & 63 : (head[k + 4] & 15) | (head[k - 4] >> 6 << 4);
  const int minimum = k < 4 ? head[k + 4] & 63 : (head[k + 4] >> 4) | (head[k] >> 6 << 4);
  return b.half(0) * scale * level - b.half(2) * minimum;
}

/// Five digits of base 3 to a byte, as a fraction of 256, in runs of 32, 16 and 4 bytes.
int ternaryDigit(GgufBlock b, int i) {
  const int first = i < 160 ? 0 : i < 240 ? 160 : 240;
  const int run = i < 160 ? 32 : i < 240 ? 16 : 4;
  int fraction = b.bytes[first / 5 + (i - first) % run];
  for (int k = 0; k < (i - first) / run; ++k) fraction = fraction * 3 % 256;
  return fraction * 3 / 256;
}

/// A float of 4 exponent bits and 3 fraction bits, without a sign. The pattern of NaN counts as 0.
float unsignedFloat8(int byte) {
  const int exponent = byte >> 3 & 15;
  if (byte == 0x7F) return 0;
  return std::ldexp(static_cast<float>((byte & 7) + (exponent > 0 ? 8 : 0)),
                    std::max(exponent, 1) - 10);
}

constexpr float kNonLinearLevels[] = {-127, -104, -83, -65, -49, -35, -22, -10,
                                      1,    13,   25,  38,  53,  69,  89,  113};
constexpr float kFloat4Levels[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6};

struct GgufFormat {
  std::string_view name;
  int elements;
  int bytes;
  float (*valueAt)(GgufBlock b, int i);
};

// clang-format off
constexpr GgufFormat kGgufFormats[] = {
    {"q1_0", 128, 18, [](GgufBlock b, int i) { return b.half(0) * (2 * b.narrow(2, 1, 1, i) - 1); }},
    {"q2_0", 64, 18, [](GgufBlock b, int i) { return b.half(0) * (b.narrow(2, 2, 1, i) - 1); }},
    {"q4_0", 32, 18, [](GgufBlock b, int i) { return b.half(0) * (b.narrow(2, 4, 16, i) - 8); }},
    {"q4_1", 32, 20, [](GgufBlock b, int i) { return b.half(0) * b.narrow(4, 4, 16, i) + b.half(2); }},
    {"q5_0", 32, 22, [](GgufBlock b, int i) {
      return b.half(0) * (b.narrow(6, 4, 16, i) + 16 * b.narrow(2, 1, 1, i) - 16);
    }},
    {"q5_1", 32, 24, [](GgufBlock b, int i) {
      return b.half(0) * (b.narrow(8, 4, 16, i) + 16 * b.narrow(4, 1, 1, i)) + b.half(2);
    }},
    {"q8_0", 32, 34, [](GgufBlock b, int i) { return b.half(0) * b.signedByte(2 + i); }},
    {"q8_1", 32, 36, [](GgufBlock b, int i) { return b.half(0) * b.signedByte(4 + i); }},
    {"q2_k", 256, 84, [](GgufBlock b, int i) {
      const int scales = b.bytes[i / 16];
      return b.half(80) * (scales & 15) * b.narrow(16, 2, 32, i) - b.half(82) * (scales >> 4);
    }},
    {"q3_k", 256, 110, [](GgufBlock b, int i) {
      const int scale = b.narrow(96, 4, 8, i / 16) + 16 * b.narrow(104, 2, 4, i / 16) - 32;
      return b.half(108) * scale * (b.narrow(32, 2, 32, i) + 4 * b.narrow(0, 1, 32, i) - 4);
    }},
    {"q4_k", 256, 144, [](GgufBlock b, int i) {
      return withScaleAndMinimum(b, i, b.narrow(16, 4, 32, i));
    }},
    {"q5_k", 256, 176, [](GgufBlock b, int i) {
      return withScaleAndMinimum(b, i, b.narrow(48, 4, 32, i) + 16 * b.narrow(16, 1, 32, i));
    }},
    {"q6_k", 256, 210, [](GgufBlock b, int i) {
      const int level = b.narrow(0, 4, 64, i) + 16 * b.narrow(128, 2, 32, i) - 32;
      return b.half(208) * b.signedByte(192 + i / 16) * level;
    }},
    {"q8_k", 256, 292, [](GgufBlock b, int i) { return b.read<float>(0) * b.signedByte(4 + i); }},
    {"iq4_nl", 32, 18, [](GgufBlock b, int i) {
      return b.half(0) * kNonLinearLevels[b.narrow(2, 4, 16, i)];
    }},
    {"iq4_xs", 256, 136, [](GgufBlock b, int i) {
      const int scale = b.narrow(4, 4, 1, i / 32) + 16 * b.narrow(2, 2, 1, i / 32) - 32;
      return b.half(0) * scale * kNonLinearLevels[b.narrow(8, 4, 16, i)];
    }},
    {"tq1_0", 256, 54, [](GgufBlock b, int i) { return b.half(52) * (ternaryDigit(b, i) - 1); }},
    {"tq2_0", 256, 66, [](GgufBlock b, int i) { return b.half(64) * (b.narrow(0, 2, 32, i) - 1); }},
    {"mxfp4", 32, 17, [](GgufBlock b, int i) {
      return std::ldexp(kFloat4Levels[b.narrow(1, 4, 16, i)], b.bytes[0] - 127);
    }},
    {"nvfp4", 64, 36, [](GgufBlock b, int i) {
      return unsignedFloat8(b.bytes[i / 16]) * kFloat4Levels[b.narrow(4, 4, 8, i)];
    }},
};
// clang-format on

const GgufFormat& ggufFormatOf(const Context& block) {
  const strings::Reader names(block.input(1));
  require(names.texts().size() == 1, "format must be one string, got shape {}",
          block.input(1).dims());

  const auto* found = std::ranges::find(kGgufFormats, names.texts()[0], &GgufFormat::name);
  require(found != std::end(kGgufFormats), "the format '{}' is not supported", names.texts()[0]);
  return *found;
}

}  // namespace

CUSTOM_OP_IMPL(dequantize_gguf, 2, 1, false, 0, -1) {
  const GgufFormat& format = ggufFormatOf(block);
  const NDArray packed = kernels::contiguous(block.input(0));
  const kernels::DenseOutput y(block.output(0), FLOAT32);
  const std::uint8_t* bytes = packed.data<std::uint8_t>();
  float* values = y.data<float>();

  parallel_for(packed.lengthOf() / format.bytes, grainFor(16 * format.elements),
               [&](LongType begin, LongType end) {
                 for (LongType k = begin; k < end; ++k) {
                   for (int i = 0; i < format.elements; ++i) {
                     values[k * format.elements + i] =
                         format.valueAt({bytes + k * format.bytes}, i);
                   }
                 }
               });
  y.commit();
  return Status::OK;
}

DECLARE_SHAPE_FN(dequantize_gguf) {
  const GgufFormat& format = ggufFormatOf(block);
  const Shape shape(block.dtypeArg(0, FLOAT32), block.intArgs());
  require(isFloat(shape.dataType()), "dtype must be a float, got {}", shape.dataType());
  require(shape.rank() > 0 && shape.dims().back() % format.elements == 0,
          "the last extent must be a multiple of {} for {}, got shape {}", format.elements,
          format.name, shape.dims());

  const LongType bytes = checkedProduct(shape.length() / format.elements, format.bytes);
  require(block.input(0).lengthOf() == bytes, "shape {} takes {} bytes in {}, got {}", shape.dims(),
          bytes, format.name, block.input(0).lengthOf());
  return block.outputShapes(shape);
}

DECLARE_TYPES(dequantize_gguf) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, UINT8)
      ->setAllowedInputTypes(1, {ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(dequantize_gguf) {
  op.summary("Decodes the bytes of a quantised tensor of a GGUF file, in float32.");
  op.input("bytes").input("format");
  op.about(
      "q1_0, q2_0, q4_0, q4_1, q5_0, q5_1, q8_0, q8_1, q2_k to q6_k, q8_k, iq4_nl, iq4_xs, tq1_0, "
      "tq2_0, mxfp4 or nvfp4");
  op.intArgs("shape").about("in row-major order").dtypeArg("dtype", FLOAT32);
  op.output("y").shaped("by shape").typed("by dtype").onnx("DequantizePacked");
}

}  // namespace sd::ops
