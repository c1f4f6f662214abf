#include "threads/crowding.h"

#include "harness/op_test.h"

namespace sd::test {
namespace {

using namespace std::chrono_literals;

constexpr crowding::Clock::time_point kNoon(12h);

TEST(Crowding, IgnoresTheTimeToWakeAThread) {
  crowding::Pause pause;
  pause.noteRegion(kNoon, 100us);
  EXPECT_FALSE(pause.lastsAt(kNoon));
}

TEST(Crowding, PassesSoonAfterEachLoneStall) {
  crowding::Pause pause;
  for (const auto time : {kNoon, kNoon + 1s, kNoon + 2s}) {
    pause.noteRegion(time, 4ms);
    EXPECT_TRUE(pause.lastsAt(time + 7ms));
    EXPECT_FALSE(pause.lastsAt(time + 8ms));
  }
}

TEST(Crowding, LastsEverLongerWhileStallsGoOnUpToALimit) {
  crowding::Pause pause;
  crowding::Clock::time_point time = kNoon;
  for (const auto length : {8ms, 16ms, 32ms, 64ms, 128ms, 256ms, 500ms, 500ms}) {
    time += 5ms;
    pause.noteRegion(time, 4ms);
    time += length;
    EXPECT_TRUE(pause.lastsAt(time - 1ms));
    EXPECT_FALSE(pause.lastsAt(time));
  }
}

}  // namespace
}  // namespace sd::test
