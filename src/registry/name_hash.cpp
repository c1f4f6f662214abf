#include <array>
#include <cstdint>

#include "ndops/op_registrator.h"

namespace sd::ops {
namespace {

constexpr std::array<std::uint64_t, 256> makeByteTable() {
  std::array<std::uint64_t, 256> table{};
  std::uint64_t state = 0x544B2FBACAAF1684;
  for (std::uint64_t& entry : table) {
    for (int round = 0; round < 31; ++round) {
      state ^= state >> 7;
      state ^= state << 11;
      state ^= state >> 10;
    }
    entry = state;
  }
  return table;
}

constexpr std::array<std::uint64_t, 256> kByteTable = makeByteTable();

}  // namespace

LongType hashOfName(std::string_view name) {
  constexpr std::uint64_t kMultiplier = 7664345821815920749;

  std::uint64_t hash = 0xBB40E64DA205B064;
  for (const unsigned char byte : name) {
    hash = (((hash * kMultiplier) ^ kByteTable[byte]) * kMultiplier) ^ kByteTable[0];
  }
  return static_cast<LongType>(hash);
}

}  // namespace sd::ops
