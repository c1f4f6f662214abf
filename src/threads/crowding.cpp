#include "threads/crowding.h"

#include <algorithm>

namespace sd::crowding {
namespace {

using namespace std::chrono_literals;

// Waking a sleeping thread takes less than this.
constexpr Clock::duration kLeastLoss = 400us;

// Trying the whole team again then wastes at most a sixteenth of the time.
constexpr int kPausePerLoss = 16;
constexpr Clock::duration kLongestPause = 100ms;

std::atomic<bool> watched = false;
std::atomic<Clock::time_point> crowdedUntil;

}  // namespace

void setWatched(bool isWatched) {
  watched = isWatched;
}

bool isCrowded() {
  return watched.load(std::memory_order_relaxed) &&
         Clock::now() < crowdedUntil.load(std::memory_order_relaxed);
}

Region::Region() : isTimed_(watched.load(std::memory_order_relaxed)), start_(now()) {}

void Region::end() const {
  const Clock::time_point finish = now();
  const Clock::duration loss = finish - start_ - Clock::duration(workTicks_);
  if (loss >= kLeastLoss) crowdedUntil = finish + std::min(kPausePerLoss * loss, kLongestPause);
}

}  // namespace sd::crowding
