// The log goes to stderr, and is off unless NDOPS_LOG or setLevel names a level.
#pragma once

#include <atomic>
#include <string_view>

namespace sd::logging {

enum class Level { Trace, Debug, Info, Warn, Error, Off };

extern std::atomic<Level> threshold;

inline bool isEnabled(Level level) {
  return level >= threshold.load(std::memory_order_relaxed);
}

/// Throws if `name` is not that of a level.
void setLevel(std::string_view name);

void write(Level level, std::string_view text) noexcept;

inline void debug(std::string_view text) noexcept {
  if (isEnabled(Level::Debug)) write(Level::Debug, text);
}

}  // namespace sd::logging
