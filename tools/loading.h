// The command's input files.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bindings/common/handles.h"
#include "formats/npy.h"

namespace ndops::cli {

std::vector<char> bytesOfFile(const std::string& path);

/// Whether it is FILE or FILE:KEY, for a file that exists.
bool namesAFile(const std::string& source);

/// Keeps the memory of the arrays that it loads.
class Loader {
 public:
  /// From FILE or FILE:KEY, where the file "-" is the standard input.
  Array load(const std::string& source);

  /// The keys of a whole archive, and none for any other source.
  std::vector<std::string> keysIn(const std::string& source);

 private:
  std::vector<char>& bytesAt(const std::string& path);
  npy::Contents arrayIn(const std::string& path, const std::optional<std::string>& key);

  std::deque<std::vector<char>> buffers_;

  /// Archives, and the rest of the standard input, since a pipe can be read only once.
  std::map<std::string, std::vector<char>> kept_;
};

}  // namespace ndops::cli
