#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <unordered_map>

#include "ndops/dim_span.h"
#include "threads/fork_safe_mutex.h"

namespace sd {

/// One value for each distinct list of integers, at an address that never changes. libnd4j's
/// interfaces promise that for the life of the process, so an instance is never destroyed.
template <class Value>
class Interned {
 public:
  /// `make` runs without the lock, so it may intern things of its own.
  template <class Make>
  const Value& get(DimSpan key, const Make& make) {
    const std::string_view bytes(reinterpret_cast<const char*>(key.data()),
                                 key.size() * sizeof(LongType));
    {
      const std::lock_guard lock(mutex_);
      if (const auto found = values_.find(bytes); found != values_.end()) return found->second;
    }

    Value value = make();
    const std::lock_guard lock(mutex_);
    return values_.try_emplace(std::string(bytes), std::move(value)).first->second;
  }

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  ForkSafeMutex mutex_;
  std::unordered_map<std::string, Value, Hash, std::equal_to<>> values_;
};

}  // namespace sd
