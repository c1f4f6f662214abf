// The process's one OpenMP team.
//
// A parallel region for each call would give every calling thread a team of its own, and would end
// in a barrier that waits for members who never got a processor. So a thread of ours opens a single
// region and keeps it open, and callers offer jobs to its members. Member 0 is that thread, which
// only sleeps: the callers work in its place.
#pragma once

#include <sched.h>

#include "ndops/function_ref.h"

namespace sd::team {

/// Brings the team to `size` members, or as near as OpenMP and the system's limits allow. Returns
/// the size that it has.
int grow(int size);

/// Work that idle members may join, for as long as this object lives.
class Job {
 public:
  /// `work(member)` must not throw.
  explicit Job(FunctionRef<void(int)> work) : work_(work) {}
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  /// Withdraws the offers that were not taken up, and waits for the members who are at work.
  ~Job();

  /// Offers it to idle members below `limit`, until `helpers` have had an offer.
  void recruit(int helpers, int limit);

  void run(int member) const;

 private:
  FunctionRef<void(int)> work_;
  int callersProcessor_ = sched_getcpu();
  int offers_ = 0;
  int lastMember_ = 0;
};

}  // namespace sd::team
