#pragma once

#include <mutex>

namespace sd {

/// A mutex that a forked child never inherits locked: fork waits until it is free. It must live as
/// long as the process, and no other one may be taken while it is held.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex();

 private:
  static void lockAll();
  static void unlockAll();

  ForkSafeMutex* older_;
};

}  // namespace sd
