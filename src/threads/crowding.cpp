#include "threads/crowding.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>

namespace sd::crowding {
namespace {

using namespace std::chrono_literals;

// Waking a sleeping thread takes less than this.
constexpr Clock::duration kLeastLoss = 400us;
constexpr Clock::duration kLongestPause = 500ms;

// A whole team that ran well for this many times its loss has paid for it.
constexpr int kCalmPerLoss = 4;

constinit Pause processPause;

bool mayShrinkTeams() {
  const char* setting = std::getenv("OMP_DYNAMIC");
  return setting == nullptr || strcasecmp(setting, "false") != 0;
}

}  // namespace

void Pause::noteRegion(Clock::time_point finish, Clock::duration loss) {
  if (loss < kLeastLoss) return;

  const Clock::duration calm = finish - loss - end_.load();
  const Clock::duration former = calm < kCalmPerLoss * loss ? length_.load() : 0s;
  const Clock::duration length = std::min(2 * std::max(former, loss), kLongestPause);
  length_ = length;
  end_ = finish + length;
}

bool isCrowded() {
  return processPause.lastsAt(Clock::now());
}

void Region::end() const {
  static const bool isWatched = mayShrinkTeams();
  if (!isWatched) return;

  const Clock::time_point finish = Clock::now();
  processPause.noteRegion(finish, finish - start_ - Clock::duration(workTicks_));
}

}  // namespace sd::crowding
