#include "threads/team.h"

#include <omp.h>
#include <pthread.h>
#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "threads/event_count.h"
#include "threads/startable_threads.h"
#include "threads/thread_count.h"

namespace sd::team {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A member stays awake through the gaps between the ops of one program.
constexpr std::chrono::microseconds kPatienceForJobs = 1ms;

// A caller that waits longer than this may be keeping its helper off the processor.
constexpr std::chrono::microseconds kPatienceForHelpers = 200us;

constexpr Clock::duration kPauseAfterRefusal = 10s;

struct alignas(64) Mailbox {
  static constexpr std::uintptr_t kIdle = 0;
  static constexpr std::uintptr_t kTaken = 1;

  /// kIdle, or the address of the job on offer, plus kTaken once the member works on it.
  std::atomic<std::uintptr_t> state = kIdle;
  EventCount offered;
  EventCount finished;
};

struct Team {
  std::atomic<int> size = 1;

  /// The largest size that OpenMP was asked for. It may have granted less.
  std::atomic<int> asked = 1;

  /// Set by the one caller that is growing the team, and cleared when that is done.
  std::atomic<int> request = 0;
  std::atomic<Clock::time_point> nextAttempt;
  std::atomic<bool> isDisbanding = false;
  bool hasLeader = false;
  EventCount requested;
  EventCount answered;

  Mailbox mailboxes[kMaxThreads];
};

constinit Team team;

// A child has only the thread that forked. It gets a new team when it first needs one.
[[gnu::constructor]] void prepareForForks() {
  pthread_atfork(nullptr, nullptr, [] { std::construct_at(&team); });
}

/// In a virtual machine, a thread often wakes on the processor of the one that woke it, though
/// another is idle. The two then take turns for many milliseconds.
void moveOff(int processor) {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof(allowed), &allowed) != 0) return;

  cpu_set_t others = allowed;
  CPU_CLR(processor, &others);
  if (sched_setaffinity(0, sizeof(others), &others) == 0) {
    sched_setaffinity(0, sizeof(allowed), &allowed);
  }
}

void serve(int member) {
  const char* policy = std::getenv("OMP_WAIT_POLICY");
  const bool isPassive = policy != nullptr && strcasecmp(policy, "passive") == 0;
  Mailbox& mailbox = team.mailboxes[member];

  while (!team.isDisbanding) {
    mailbox.offered.waitUntil([&] { return mailbox.state != Mailbox::kIdle || team.isDisbanding; },
                              isPassive ? 0us : kPatienceForJobs);

    std::uintptr_t job = mailbox.state;
    if (job != Mailbox::kIdle &&
        mailbox.state.compare_exchange_strong(job, job + Mailbox::kTaken)) {
      reinterpret_cast<const Job*>(job)->run(member);  // NOLINT(performance-no-int-to-ptr)
      mailbox.state = Mailbox::kIdle;
      mailbox.finished.notify();
    }
  }
}

void answerRequest() {
  if (team.asked < team.request) team.nextAttempt = Clock::now() + kPauseAfterRefusal;
  team.request = 0;
  team.answered.notify();
}

/// Sleeps until a larger team is both wanted and possible, and returns its size.
int awaitGrowth() {
  for (;;) {
    team.requested.waitUntil([] { return team.request != 0; });
    const int more = startableThreads(std::max(team.request - team.size, 0));
    if (more > 0) return team.size + more;
    answerRequest();
  }
}

void* lead(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "ndops");
  omp_set_dynamic(0);

  for (int size = awaitGrowth();;) {
    team.isDisbanding = false;
    team.asked = size;

#pragma omp parallel num_threads(team.asked.load())
    if (omp_get_thread_num() != 0) {
      serve(omp_get_thread_num());
    } else {
      team.size = omp_get_num_threads();
      answerRequest();
      size = awaitGrowth();
      team.isDisbanding = true;
      for (int member = 1; member < team.size; ++member) team.mailboxes[member].offered.notify();
    }
  }
}

bool startLeader() {
  pthread_t leader;
  return pthread_create(&leader, nullptr, &lead, nullptr) == 0 && pthread_detach(leader) == 0;
}

}  // namespace

int grow(int size) {
  int none = 0;
  if (size <= team.asked || Clock::now() < team.nextAttempt.load() ||
      !team.request.compare_exchange_strong(none, size)) {
    return team.size;
  }

  if (!team.hasLeader) {
    team.hasLeader = true;
    if (!startLeader()) {
      team.hasLeader = false;
      answerRequest();
    }
  }
  team.requested.notify();

  // Going on might use up the room that the leader has just found.
  team.answered.waitUntil([] { return team.request == 0; });
  return team.size;
}

void Job::run(int member) const {
  if (callersProcessor_ >= 0 && sched_getcpu() == callersProcessor_) moveOff(callersProcessor_);
  work_(member);
}

void Job::recruit(int helpers, int limit) {
  for (int member = 1; member < limit && offers_ < helpers; ++member) {
    Mailbox& mailbox = team.mailboxes[member];
    std::uintptr_t idle = Mailbox::kIdle;
    if (!mailbox.state.compare_exchange_strong(idle, reinterpret_cast<std::uintptr_t>(this))) {
      continue;
    }

    mailbox.offered.notify();
    lastMember_ = std::max(lastMember_, member);
    ++offers_;
  }
}

Job::~Job() {
  const auto self = reinterpret_cast<std::uintptr_t>(this);
  for (int member = 1; member <= lastMember_; ++member) {
    Mailbox& mailbox = team.mailboxes[member];
    std::uintptr_t state = mailbox.state;
    if (state == self && mailbox.state.compare_exchange_strong(state, Mailbox::kIdle)) continue;

    mailbox.finished.waitUntil([&] { return mailbox.state != self + Mailbox::kTaken; },
                               kPatienceForHelpers);
  }
}

}  // namespace sd::team
