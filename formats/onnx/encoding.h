#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ndops::onnx {

using Sink = std::function<void(std::string_view)>;

/// A protobuf message in the making. A message starts with its length, so its large parts are only
/// promised, by their size, and are made while they are written.
class Encoding {
 public:
  Encoding() = default;
  explicit Encoding(std::string_view fields) { append(fields); }

  /// `write` must give its sink exactly `size` bytes.
  Encoding(std::size_t size, std::function<void(const Sink&)> write);

  Encoding& append(std::string_view fields);
  Encoding& append(const Encoding& fields);

  // Each adds a field.
  Encoding& integer(int field, std::int64_t value);
  Encoding& real(int field, float value);
  Encoding& bytes(int field, std::string_view value) { return message(field, Encoding(value)); }
  Encoding& message(int field, const Encoding& value);

  std::size_t size() const { return size_; }
  void writeTo(const Sink& sink) const;
  std::string text() const;

 private:
  /// Bytes, and then perhaps promised ones.
  struct Piece {
    std::string bytes;
    std::function<void(const Sink&)> promised;
  };

  Encoding& varint(std::uint64_t value);

  std::vector<Piece> pieces_;
  std::size_t size_ = 0;
};

struct Field {
  /// For a switch on the labels of fields.h.
  std::uint32_t label;
  int number;

  /// Of a text or a message.
  std::string_view contents;

  /// Of a varint.
  std::int64_t integer;

  /// With its number and length.
  std::string_view whole;
};

/// For copying what is not understood. Throws a std::runtime_error for a damaged message.
std::vector<Field> fieldsOf(std::string_view message);

}  // namespace ndops::onnx
