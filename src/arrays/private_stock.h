#pragma once

#include <memory>

namespace sd {

/// Freed memory for one job that is run again and again, whatever its size and whichever thread
/// runs it. It keeps just the blocks that the latest run had a use for.
class PrivateStock {
 public:
  struct Shelves;

  PrivateStock();
  ~PrivateStock();

  /// For its lifetime, which is one run, the calling thread's pool draws on and refills the stock.
  class Use {
   public:
    explicit Use(PrivateStock& stock);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    Shelves* outer_;
  };

 private:
  std::unique_ptr<Shelves> shelves_;
};

}  // namespace sd
