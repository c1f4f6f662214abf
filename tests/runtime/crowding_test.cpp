#include "threads/crowding.h"

#include <thread>

#include "harness/op_test.h"

namespace sd::test {
namespace {

using namespace std::chrono_literals;

void stallRegion() {
  const crowding::Region region;
  std::this_thread::sleep_for(10ms);
  region.end();
}

TEST(Crowding, FollowsAStallOnlyIfWatchedAndThenPasses) {
  stallRegion();
  EXPECT_FALSE(crowding::isCrowded());

  // Asks again if this thread was itself held up for the whole pause.
  crowding::setWatched(true);
  bool wasCrowded = false;
  for (int attempt = 0; attempt < 10 && !wasCrowded; ++attempt) {
    stallRegion();
    wasCrowded = crowding::isCrowded();
  }
  EXPECT_TRUE(wasCrowded);

  std::this_thread::sleep_for(110ms);
  EXPECT_FALSE(crowding::isCrowded());
  crowding::setWatched(false);
}

}  // namespace
}  // namespace sd::test
