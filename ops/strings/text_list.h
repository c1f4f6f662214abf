#pragma once

#include "ndops/strings.h"

namespace sd::ops {

/// New strings, built one after another.
class TextList {
 public:
  /// Append to it, and then call endText.
  PoolVector<char>& bytes() { return bytes_; }

  void append(std::string_view piece) { bytes_.insert(bytes_.end(), piece.begin(), piece.end()); }
  void endText() { ends_.push_back(bytes_.size()); }

  /// They last until the list changes.
  PoolVector<std::string_view> texts() const {
    PoolVector<std::string_view> result;
    std::size_t begin = 0;
    for (const std::size_t end : ends_) {
      result.emplace_back(bytes_.data() + begin, end - begin);
      begin = end;
    }
    return result;
  }

 private:
  PoolVector<char> bytes_;
  PoolVector<std::size_t> ends_;
};

}  // namespace sd::ops
