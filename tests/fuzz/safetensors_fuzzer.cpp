// Any bytes as a safetensors file: they are refused with a reason, or they give tensors that lie
// inside the file and survive being written and read again.
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <stdexcept>

#include "formats/safetensors.h"

namespace {

using namespace ndops::safetensors;

void insist(bool condition) {
  if (!condition) std::abort();
}

bool areEqual(const Tensor& a, const Tensor& b) {
  return a.name == b.name && a.type == b.type && a.shape == b.shape && a.data == b.data;
}

void check(std::string_view file) {
  Contents first;
  try {
    first = parse(file);
    for (const Tensor& tensor : first.tensors) tensor.dtype();
  } catch (const std::runtime_error& error) {
    return insist(std::strlen(error.what()) > 0);
  }

  const Header header = headerFor(first);
  std::string written = header.bytes;
  insist(written.size() % 8 == 0);
  for (const std::size_t k : header.order) written += first.tensors[k].data;

  const Contents second = parse(written);
  insist(second.metadata == first.metadata &&
         std::ranges::equal(second.tensors, first.tensors, areEqual));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  std::string file(bytes, bytes + size);
  check(file);

  // Most changes to a header also change its length, which is mended for a second try.
  if (const std::size_t end = file.rfind('}'); end != std::string::npos && end >= 8) {
    const std::uint64_t length = std::min(file.find_first_not_of(' ', end + 1), size) - 8;
    std::memcpy(file.data(), &length, 8);
    check(file);
  }
  return 0;
}
