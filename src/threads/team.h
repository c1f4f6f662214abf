#pragma once

namespace sd {

/// A claim on the process's threads for one parallel region, ours or a vendor library's. Callers
/// that overlap share threadCount() between them, and a claim inside another gets one thread.
class Team {
 public:
  Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  int size() const { return size_; }

 private:
  int size_ = 1;
  bool isCounted_;
};

}  // namespace sd
