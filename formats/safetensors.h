// The safetensors format: the length of a JSON header, that header, and the tensors' bytes. Nothing
// here calls the library, so that it can be fuzzed alone.
//
// A refusal is a std::runtime_error with a reason that can follow the file's name.
#pragma once

#include <ndops/ndops.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ndops::safetensors {

using Metadata = std::vector<std::pair<std::string, std::string>>;

struct Tensor {
  /// Throws for a type that ndops lacks, which leaves the file's other tensors of use.
  ndops_dtype dtype() const;

  std::string name;

  /// Such as "F32".
  std::string type;
  std::vector<std::int64_t> shape;

  /// Row-major and little-endian, at any alignment. A bool may be any byte.
  std::string_view data = {};
};

struct Contents {
  /// Throws if there is none.
  const Tensor& named(std::string_view name) const;

  /// In the order of the header.
  std::vector<Tensor> tensors;
  Metadata metadata;
};

/// Whether a file starts as one does.
bool isSafetensors(std::string_view file);

/// The tensors borrow their data from `file`.
Contents parse(std::string_view file);

/// A tensor to write. Throws for a dtype that the format lacks.
Tensor tensorOf(std::string name, ndops_dtype dtype, std::vector<std::int64_t> shape);

struct Header {
  std::string bytes;

  /// The indices of the tensors, in the order in which their data must follow.
  std::vector<std::size_t> order;
};

/// Ignores the tensors' data, so that the caller can make them piece by piece.
Header headerFor(const Contents& contents);

}  // namespace ndops::safetensors
