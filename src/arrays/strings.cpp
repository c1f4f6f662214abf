#include "ndops/strings.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "arrays/unicode.h"

namespace sd::strings {
namespace {

constexpr LongType kOffsetBytes = sizeof(LongType);

LongType headerBytes(const NDArray& array) {
  return (array.lengthOf() + 1) * kOffsetBytes;
}

LongType startInBuffer(const NDArray& array) {
  return array.bytes() - array.dataBuffer()->data();
}

void requireStrings(const NDArray& array) {
  require(isString(array.dataType()), "expected an array of strings, got {}", array.dataType());
}

/// The two parts of a string array that is not empty.
class Layout {
 public:
  explicit Layout(const NDArray& array) : header_(array.checkedBytes()) {
    // The size of borrowed memory is not known: there the last offset has to be believed.
    const LongType room = array.dataBuffer() ? static_cast<LongType>(array.dataBuffer()->size()) -
                                                   startInBuffer(array)
                                             : std::numeric_limits<LongType>::max();
    require(room >= headerBytes(array), "{} bytes cannot hold the offsets of {} strings", room,
            array.lengthOf());

    text_ = reinterpret_cast<const char*>(header_ + headerBytes(array));
    textBytes_ = offset(array.lengthOf());
    require(offset(0) == 0, "the first offset of a string array must be 0, got {}", offset(0));
    require(textBytes_ <= room - headerBytes(array),
            "the offsets of a string array claim {} bytes of text, but it holds {}", textBytes_,
            room - headerBytes(array));
  }

  std::string_view at(LongType position) const {
    const LongType begin = offset(position);
    const LongType end = offset(position + 1);
    require(0 <= begin && begin <= end && end <= textBytes_,
            "the offsets of a string array must not decrease: string {} spans bytes {} to {} of {}",
            position, begin, end, textBytes_);
    return {text_ + begin, text_ + end};
  }

 private:
  LongType offset(LongType position) const {
    LongType value = 0;
    std::memcpy(&value, header_ + position * kOffsetBytes, kOffsetBytes);
    return value;
  }

  const std::byte* header_;
  const char* text_;
  LongType textBytes_;
};

/// Appends the texts to `result` in another encoding, and gives their offsets there.
PoolVector<LongType> recode(Texts texts, DataType from, DataType to, PoolVector<char>& result) {
  PoolVector<LongType> offsets(texts.size() + 1);
  for (std::size_t k = 0; k < texts.size(); ++k) {
    require(appendRecoded(texts[k], from, to, result), "string {} is not valid {}", k, from);
    offsets[k + 1] = std::ssize(result);
  }
  return offsets;
}

}  // namespace

NDArray make(DimSpan dims, Texts texts, DataType type) {
  require(productOf(dims) == std::ssize(texts), "the shape {} takes {} strings, got {}", dims,
          productOf(dims), texts.size());

  // Decoding is the check, which `write` spares UTF-8 targets.
  PoolVector<char> decoded;
  if (type == UTF8) recode(texts, UTF8, UTF32, decoded);

  NDArray array = NDArray::uninitialized(Shape(type, dims));
  write(texts, array);
  return array;
}

void write(Texts texts, const NDArray& target) {
  requireStrings(target);
  require(target.lengthOf() == std::ssize(texts), "the shape {} takes {} strings, got {}",
          target.dims(), target.lengthOf(), texts.size());
  if (target.isEmpty()) return;
  require(target.dataBuffer() != nullptr,
          "strings can only be written to an array with a data buffer, which can grow");

  // The texts may be the target's own, so they are put together before it changes.
  PoolVector<char> text;
  const PoolVector<LongType> offsets = recode(texts, UTF8, target.dataType(), text);

  target.dataBuffer()->grow(startInBuffer(target) + headerBytes(target) + text.size());
  std::memcpy(target.bytes(), offsets.data(), headerBytes(target));
  std::ranges::copy(text, reinterpret_cast<char*>(target.bytes() + headerBytes(target)));
}

std::string_view bytesAt(const NDArray& array, LongType position) {
  requireStrings(array);
  require(position >= 0 && position < array.lengthOf(), "element {} is out of range for shape {}",
          position, array.dims());
  return Layout(array).at(position);
}

Reader::Reader(const NDArray& array) {
  requireStrings(array);
  if (array.isEmpty()) return;

  const Layout layout(array);
  texts_.resize(array.lengthOf());
  for (LongType k = 0; k < array.lengthOf(); ++k) texts_[k] = layout.at(k);
  if (array.dataType() == UTF8) return;

  const PoolVector<LongType> offsets = recode(texts_, array.dataType(), UTF8, recoded_);
  for (LongType k = 0; k < array.lengthOf(); ++k) {
    texts_[k] = {recoded_.data() + offsets[k], recoded_.data() + offsets[k + 1]};
  }
}

}  // namespace sd::strings
