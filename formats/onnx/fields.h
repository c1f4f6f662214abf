// Reading protobuf fields. protozero checks wire types only by assert, so a field is always matched
// by its number and its wire type together.
#pragma once

#include <protozero/pbf_reader.hpp>

#include <cstdint>
#include <string_view>

#include "formats/onnx/proto.h"

namespace ndops::onnx {

using Message = protozero::pbf_reader;

// The labels for a switch on Message::tag_and_type().

constexpr std::uint32_t bytesField(int number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::length_delimited);
}

constexpr std::uint32_t varintField(int number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::varint);
}

constexpr std::uint32_t floatField(int number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed32);
}

constexpr std::uint32_t doubleField(int number) {
  return protozero::tag_and_type(number, protozero::pbf_wire_type::fixed64);
}

inline Message messageIn(std::string_view bytes) {
  return {bytes.data(), bytes.size()};
}

inline std::string_view takeBytes(Message& message) {
  const protozero::data_view view = message.get_view();
  return {view.data(), view.size()};
}

inline Property readProperty(Message message) {
  Property property;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case bytesField(1): property.key = takeBytes(message); break;
      case bytesField(2): property.value = takeBytes(message); break;
      default: message.skip();
    }
  }
  return property;
}

}  // namespace ndops::onnx
