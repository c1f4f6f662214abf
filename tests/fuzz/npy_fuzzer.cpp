// Any bytes as a .npy file: they are refused with a printable reason, or they give an array that
// survives being written and read again.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "formats/npy.h"

namespace {

using ndops::npy::Contents;

void insist(bool condition) {
  if (!condition) std::abort();
}

std::optional<Contents> tryToParse(std::vector<char> file) {
  try {
    return ndops::npy::parse(std::move(file));
  } catch (const std::runtime_error& error) {
    const std::string_view reason = error.what();
    insist(std::ranges::all_of(reason, [](char letter) { return letter >= ' ' && letter <= '~'; }));
    return std::nullopt;
  }
}

void checkRoundTrip(const Contents& first) {
  const std::string header = ndops::npy::headerFor(first.layout);
  insist(header.size() % 64 == 0);

  std::vector<char> file(header.begin(), header.end());
  file.insert(file.end(), first.data.begin(), first.data.end());
  const Contents second = ndops::npy::parse(std::move(file));

  insist(second.layout.dtype == first.layout.dtype && second.layout.shape == first.layout.shape &&
         second.layout.isColumnMajor == first.layout.isColumnMajor && second.data == first.data);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  if (const auto contents = tryToParse({bytes, bytes + size})) checkRoundTrip(*contents);
  return 0;
}
