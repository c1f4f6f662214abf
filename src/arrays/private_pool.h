#pragma once

#include <memory>

namespace sd {

/// Freed memory for one job that is run again and again, whatever its size and whichever thread
/// runs it. It keeps just the blocks that the latest run had a use for.
class PrivatePool {
 public:
  struct Blocks;

  PrivatePool();
  ~PrivatePool();

  /// For its lifetime, which is one run, the calling thread's allocations draw on and refill this
  /// pool.
  class Use {
   public:
    explicit Use(PrivatePool& pool);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    Blocks* outer_;
  };

 private:
  std::unique_ptr<Blocks> blocks_;
};

}  // namespace sd
