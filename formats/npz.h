// NumPy's .npz format: a zip archive with a member KEY.npy for each array.
//
// A refusal is a std::runtime_error with a reason that can follow the file's name.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ndops::npz {

struct Member {
  std::string name;
  std::vector<char> bytes;
  bool isCompressed;
};

bool isArchive(std::string_view file);

/// Those of its arrays, sorted.
std::vector<std::string> keysIn(std::string_view archive);

/// The .npy file of one array. Without a key, the archive must hold just one.
std::vector<char> extract(std::string_view archive, const std::optional<std::string>& key);

/// All members, arrays or not.
std::vector<Member> unpack(std::string_view archive);

std::vector<char> pack(const std::vector<Member>& members);

inline std::string memberNameFor(const std::string& key) {
  return key + ".npy";
}

}  // namespace ndops::npz
