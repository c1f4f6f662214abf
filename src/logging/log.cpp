#include "logging/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <optional>

#include "ndops/error.h"
#include "threads/fork_safe_mutex.h"

namespace sd::logging {
namespace {

// In the order of Level, which up to Error is spdlog's too.
constexpr std::array<std::string_view, 6> kNames = {"trace", "debug", "info",
                                                    "warn",  "error", "off"};

std::optional<Level> levelNamed(std::string_view name) {
  const auto* found = std::find(kNames.begin(), kNames.end(), name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Level>(found - kNames.begin());
}

Level levelFromEnvironment() {
  const char* name = std::getenv("NDOPS_LOG");
  return levelNamed(name != nullptr ? name : "").value_or(Level::Off);
}

// Not in spdlog's registry, which the host may be using.
spdlog::logger* makeLogger() {
  auto* logger = new spdlog::logger("ndops", std::make_shared<spdlog::sinks::stderr_sink_st>());
  logger->set_level(spdlog::level::trace);
  return logger;
}

}  // namespace

// Zero would mean Trace, so the level is Off until the initialiser below has run.
constinit std::atomic<Level> threshold = Level::Off;

[[gnu::constructor(101)]] static void readEnvironment() {
  threshold = levelFromEnvironment();
}

void setLevel(std::string_view name) {
  const std::optional<Level> level = levelNamed(name);
  require(level.has_value(), "'{}' is not a log level: use off, error, warn, info, debug or trace",
          name);
  threshold = level.value_or(Level::Off);
}

void write(Level level, std::string_view text) noexcept {
  if (!isEnabled(level)) return;

  try {
    static ForkSafeMutex mutex;
    const std::lock_guard lock(mutex);
    static spdlog::logger* const logger = makeLogger();
    logger->log(static_cast<spdlog::level::level_enum>(level),
                spdlog::string_view_t(text.data(), text.size()));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): nowhere left to report it
  }
}

}  // namespace sd::logging
