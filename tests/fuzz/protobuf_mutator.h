// Mutates a message as a tree of fields, without its schema, so that most mutants still parse.
#pragma once

#include <array>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <string>
#include <vector>

namespace sd::test {

class ProtobufMutator {
 public:
  explicit ProtobufMutator(unsigned seed) : random_(seed) {}

  std::string mutate(const std::string& message) {
    Field root = {0, Wire::length_delimited, 0, message, {}};
    parse(root);

    for (std::size_t count = 1 + below(3); count > 0; --count) {
      std::vector<Place> places;
      listFields(root, places);
      if (places.empty()) break;

      // A copy, since a change may move the donor.
      const Place other = places[below(places.size())];
      change(places[below(places.size())], Field(other.parent->children[other.index]));
    }
    return payloadOf(root);
  }

 private:
  using Wire = protozero::pbf_wire_type;

  struct Field {
    std::uint32_t tag;
    Wire wire;
    std::uint64_t number;
    std::string bytes;
    std::vector<Field> children;
  };

  struct Place {
    Field* parent;
    std::size_t index;
  };

  /// Bytes that do not parse stay bytes.
  static void parse(Field& parent) try {
    for (protozero::pbf_reader reader(parent.bytes); reader.next();) {
      Field& field =
          parent.children.emplace_back(Field{reader.tag(), reader.wire_type(), 0, {}, {}});
      if (field.wire == Wire::length_delimited) {
        field.bytes = reader.get_bytes();
        parse(field);
      } else if (field.wire == Wire::varint) {
        field.number = reader.get_uint64();
      } else {
        field.number = field.wire == Wire::fixed32 ? reader.get_fixed32() : reader.get_fixed64();
      }
    }
    parent.bytes.clear();
  } catch (const protozero::exception&) {
    parent.children.clear();
  }

  static std::string payloadOf(const Field& parent) {
    std::string payload = parent.bytes;
    protozero::pbf_writer writer(payload);
    for (const Field& field : parent.children) {
      if (field.wire == Wire::length_delimited) writer.add_bytes(field.tag, payloadOf(field));
      if (field.wire == Wire::varint) writer.add_uint64(field.tag, field.number);
      if (field.wire == Wire::fixed32) writer.add_fixed32(field.tag, field.number);
      if (field.wire == Wire::fixed64) writer.add_fixed64(field.tag, field.number);
    }
    return payload;
  }

  /// Numbers are listed several times, since a changed name only gets a file refused.
  static void listFields(Field& parent, std::vector<Place>& places) {
    for (std::size_t k = 0; k < parent.children.size(); ++k) {
      const bool isNumber = parent.children[k].wire != Wire::length_delimited;
      places.insert(places.end(), isNumber ? 4 : 1, {&parent, k});
      listFields(parent.children[k], places);
    }
  }

  void change(Place place, const Field& donor) {
    std::vector<Field>& siblings = place.parent->children;
    Field& field = siblings[place.index];
    const std::size_t choice = below(12);

    if (choice == 0) {
      siblings.erase(siblings.begin() + place.index);
    } else if (choice == 1) {
      siblings.insert(siblings.begin() + place.index, Field(field));
    } else if (choice == 2 && donor.wire == field.wire) {
      field = {field.tag, donor.wire, donor.number, donor.bytes, donor.children};
    } else if (field.wire == Wire::fixed32) {
      field.number = kAwkwardFloats[below(kAwkwardFloats.size())];
    } else if (field.wire != Wire::length_delimited) {
      field.number = awkwardNumber(field.number);
    } else if (!field.bytes.empty()) {
      overwriteElement(field.bytes);
    }
  }

  void overwriteElement(std::string& bytes) {
    std::size_t width = below(2) == 0 ? 8 : 4;
    if (bytes.size() % width != 0) width = 1;

    const std::uint64_t number = width == 4 && below(2) == 0
                                     ? kAwkwardFloats[below(kAwkwardFloats.size())]
                                     : awkwardNumber(0);
    bytes.replace(below(bytes.size() / width) * width, width,
                  reinterpret_cast<const char*>(&number), width);
  }

  std::uint64_t awkwardNumber(std::uint64_t present) {
    const std::uint64_t power = std::uint64_t{1} << std::array{16, 31, 32, 62, 63}[below(5)];
    return std::array<std::uint64_t, 8>{0,         present + 1, present - 1, below(30),
                                        -below(6), below(4),    power,       power - 1}[below(8)];
  }

  std::size_t below(std::size_t limit) { return random_() % limit; }

  /// 0, -1, 0.5, 1e30, 1e-30, the infinities and NaN.
  static constexpr std::array<std::uint32_t, 8> kAwkwardFloats = {
      0, 0xbf800000, 0x3f000000, 0x7149f2ca, 0x0da24260, 0x7f800000, 0xff800000, 0x7fc00000};

  std::mt19937 random_;
};

}  // namespace sd::test
