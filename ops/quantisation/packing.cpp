// Small unsigned codes, packed into a stream of bits along an axis.
#include <algorithm>
#include <bit>
#include <limits>

#include "kernels/moving/dense.h"
#include "ndops/op.h"

namespace sd::ops {
namespace {

static_assert(std::endian::native == std::endian::little, "words are read and written as bytes");

/// A group of codes is the digits of one number, which takes `width` bits of its row.
class CodeGroups {
 public:
  explicit CodeGroups(const Context& block)
      : radix_(block.intArg(0)),
        size_(block.intArg(1, 1)),
        axis_(normalizeAxis(block.intArg(2, -1), block.input(0).rankOf())) {
    require(radix_ >= 2 && radix_ <= 256, "radix must be in [2, 256], got {}", radix_);
    require(size_ >= 1, "group_size must be positive, got {}", size_);

    for (LongType k = 0; k < size_; ++k) {
      require(numbers_ <= std::numeric_limits<LongType>::max() / radix_,
              "{} codes of radix {} do not fit 63 bits", size_, radix_);
      numbers_ *= radix_;
    }
    width_ = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(numbers_ - 1)));
  }

  int axis() const { return axis_; }

  LongType wordsFor(LongType codes, DataType type) const {
    return divideRoundingUp(checkedProduct(divideRoundingUp(codes, size_), width_),
                            8 * elementSize(type));
  }

  Shape shapeWith(const NDArray& x, LongType length, DataType type) const {
    Dims dims = x.dims();
    dims[axis_] = length;
    return {type, dims};
  }

  /// Calls `body(from, to)` with the bytes of each row along the axis. The target starts as zeros.
  template <class Body>
  void forEachRow(const NDArray& source, const NDArray& target, const Body& body) const {
    if (target.isEmpty()) return;

    const AxisSet along = AxisSet::of({axis_}, source.rankOf());
    const NDArray from = kernels::contiguous(views::moveToBack(source, along));
    const kernels::DenseOutput output(views::moveToBack(target, along), target.dataType());
    const NDArray& to = output.array();
    to.nullify();

    const auto rowOf = [](const NDArray& array, LongType row) {
      return reinterpret_cast<std::uint8_t*>(array.bytes()) +
             row * array.sizeAt(-1) * array.sizeOfT();
    };
    parallel_for(to.lengthOf() / to.sizeAt(-1), grainFor(8 * to.sizeAt(-1)),
                 [&](LongType begin, LongType end) {
                   for (LongType row = begin; row < end; ++row)
                     body(rowOf(from, row), rowOf(to, row));
                 });
    output.commit();
  }

  void pack(const std::uint8_t* codes, LongType count, std::uint8_t* bytes) const {
    for (LongType first = 0, start = 0; first < count; first += size_, start += width_) {
      std::uint64_t number = 0;
      for (LongType k = std::min(first + size_, count) - 1; k >= first; --k) {
        require(codes[k] < radix_, "the codes must be less than {}, got {}", radix_, codes[k]);
        number = number * radix_ + codes[k];
      }
      forEachByte(start, [&](LongType index, int shift, int done) {
        bytes[index] |= static_cast<std::uint8_t>(number >> done << shift);
      });
    }
  }

  void unpack(const std::uint8_t* bytes, LongType count, std::uint8_t* codes) const {
    for (LongType first = 0, start = 0; first < count; first += size_, start += width_) {
      std::uint64_t bits = 0;
      forEachByte(start, [&](LongType index, int shift, int done) {
        bits |= std::uint64_t{bytes[index]} >> shift << done;
      });
      auto number = static_cast<LongType>(bits & ((std::uint64_t{1} << width_) - 1));
      require(number < numbers_, "a group must be less than {}, got {}", numbers_, number);

      for (LongType k = first; k < std::min(first + size_, count); ++k, number /= radix_) {
        codes[k] = static_cast<std::uint8_t>(number % radix_);
      }
    }
  }

 private:
  /// For the group at bit `start`: each of its bytes, the group's first bit in that, and the number
  /// of its bits in earlier bytes.
  template <class Visit>
  void forEachByte(LongType start, const Visit& visit) const {
    for (int done = 0; done < width_;) {
      const auto shift = static_cast<int>((start + done) % 8);
      visit((start + done) / 8, shift, done);
      done += 8 - shift;
    }
  }

  LongType radix_;
  LongType size_;
  int axis_;
  LongType numbers_ = 1;
  int width_;
};

Shape packedShape(const Context& block) {
  const CodeGroups groups(block);
  const NDArray& codes = block.input(0);
  const DataType type = block.dtypeArg(0, UINT8);
  require(type == UINT8 || type == UINT32, "dtype must be uint8 or uint32, got {}", type);
  return groups.shapeWith(codes, groups.wordsFor(codes.sizeAt(groups.axis()), type), type);
}

OpDescription& describeCodeGroups(OpDescription& op) {
  op.intArg("radix").about("in [2, 256]: 2^bits for codes of so many bits");
  return op.intArg("group_size", 1).intArg("axis", -1);
}

}  // namespace

CUSTOM_OP_IMPL(pack_codes, 1, 1, false, 0, 1) {
  const CodeGroups groups(block);
  const NDArray& words = block.output(0);
  const DataType type = packedShape(block).dataType();
  require(words.dataType() == type, "the output must be {}, got {}", type, words.dataType());

  const LongType count = block.input(0).sizeAt(groups.axis());
  groups.forEachRow(block.input(0), words, [&](const std::uint8_t* codes, std::uint8_t* bytes) {
    groups.pack(codes, count, bytes);
  });
  return Status::OK;
}

DECLARE_SHAPE_FN(pack_codes) {
  return block.outputShapes(packedShape(block));
}

DECLARE_TYPES(pack_codes) {
  getOpDescriptor()->setAllowedInputTypes(UINT8)->setAllowedOutputTypes({UINT8, UINT32});
}

DESCRIBE_OP(pack_codes) {
  op.summary(
      "Packs each row along the axis into words. A group of codes is the digits of one number, "
      "lowest first, and the numbers follow one another in as few bits as they can need.");
  describeCodeGroups(op.input("codes")).dtypeArg("dtype", UINT8).about("uint8 or uint32");
  op.output("words").shaped("codes with words for axis").typed("by dtype").onnx("Pack");
}

CUSTOM_OP_IMPL(unpack_codes, 2, 1, false, 0, 1) {
  const CodeGroups groups(block);
  const LongType count = block.output(0).sizeAt(groups.axis());
  groups.forEachRow(
      block.input(0), block.output(0),
      [&](const std::uint8_t* bytes, std::uint8_t* codes) { groups.unpack(bytes, count, codes); });
  return Status::OK;
}

DECLARE_SHAPE_FN(unpack_codes) {
  const CodeGroups groups(block);
  const NDArray& words = block.input(0);
  require(block.input(1).lengthOf() == 1, "count must be one number, got shape {}",
          block.input(1).dims());

  const auto count = block.input(1).e<LongType>(0);
  require(count >= 0, "count must not be negative, got {}", count);
  const LongType needed = groups.wordsFor(count, words.dataType());
  require(words.sizeAt(groups.axis()) == needed,
          "{} codes take {} words along axis {}, got shape {}", count, needed, groups.axis(),
          words.dims());
  return block.outputShapes(groups.shapeWith(words, count, UINT8));
}

DECLARE_TYPES(unpack_codes) {
  getOpDescriptor()
      ->setAllowedInputTypes(0, {UINT8, UINT32})
      ->setAllowedInputTypes(1, {ALL_INTS})
      ->setAllowedOutputTypes(UINT8);
}

DESCRIBE_OP(unpack_codes) {
  op.summary("The reverse of pack_codes.");
  op.input("words").input("count").indices().shaped("one number").about("the codes in a row");
  describeCodeGroups(op).output("codes").shaped("words with count for axis").typed("uint8");
  op.onnx("Unpack");
}

}  // namespace sd::ops
