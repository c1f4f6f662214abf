#include "formats/onnx/encoding.h"

#include <protozero/varint.hpp>

#include <stdexcept>

#include "formats/onnx/fields.h"

namespace ndops::onnx {

Encoding::Encoding(std::size_t size, std::function<void(const Sink&)> write)
    : pieces_{{"", std::move(write)}}, size_(size) {}

Encoding& Encoding::append(std::string_view fields) {
  if (pieces_.empty() || pieces_.back().promised) pieces_.emplace_back();
  pieces_.back().bytes += fields;
  size_ += fields.size();
  return *this;
}

Encoding& Encoding::append(const Encoding& fields) {
  const std::size_t size = size_ + fields.size_;
  for (const Piece& piece : fields.pieces_) {
    append(piece.bytes);
    pieces_.back().promised = piece.promised;
  }
  size_ = size;
  return *this;
}

Encoding& Encoding::varint(std::uint64_t value) {
  char bytes[protozero::max_varint_length];
  return append(std::string_view(bytes, protozero::add_varint_to_buffer(bytes, value)));
}

Encoding& Encoding::integer(int field, std::int64_t value) {
  return varint(varintField(field)).varint(value);
}

Encoding& Encoding::real(int field, float value) {
  return varint(floatField(field))
      .append(std::string_view(reinterpret_cast<const char*>(&value), sizeof(value)));
}

Encoding& Encoding::message(int field, const Encoding& value) {
  return varint(bytesField(field)).varint(value.size()).append(value);
}

void Encoding::writeTo(const Sink& sink) const {
  for (const Piece& piece : pieces_) {
    sink(piece.bytes);
    if (piece.promised) piece.promised(sink);
  }
}

std::string Encoding::text() const {
  std::string whole;
  whole.reserve(size_);
  writeTo([&](std::string_view piece) { whole += piece; });
  return whole;
}

std::vector<Field> fieldsOf(std::string_view message) try {
  std::vector<Field> fields;
  for (Message reader = messageIn(message); reader.next();) {
    Field field = {reader.tag_and_type(), static_cast<int>(reader.tag()), {}, 0, {}};
    if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
      field.contents = takeBytes(reader);
    } else if (reader.wire_type() == protozero::pbf_wire_type::varint) {
      field.integer = reader.get_int64();
    } else {
      reader.skip();
    }
    field.whole = message.substr(0, message.size() - reader.length());
    message.remove_prefix(field.whole.size());
    fields.push_back(field);
  }
  return fields;
} catch (const protozero::exception&) {
  throw std::runtime_error("it is damaged");
}

}  // namespace ndops::onnx
