#include "threads/startable_threads.h"

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <span>

#include "threads/thread_count.h"

namespace sd {
namespace {

/// OMP_STACKSIZE, which is a number with an optional unit; 0 for the default.
std::size_t openMpStackBytes() {
  const char* setting = std::getenv("OMP_STACKSIZE");
  if (setting == nullptr) return 0;

  char* unit = nullptr;
  const std::size_t size = std::strtoul(setting, &unit, 10);
  if (std::strpbrk(unit, "bB") != nullptr) return size;
  if (std::strpbrk(unit, "mM") != nullptr) return size << 20;
  if (std::strpbrk(unit, "gG") != nullptr) return size << 30;
  return size << 10;
}

/// A thread that only takes up room until its gate opens.
struct Trial {
  bool start(const pthread_attr_t& attributes, std::mutex& closedGate) {
    gate = &closedGate;
    return pthread_create(&thread, &attributes, &run, this) == 0;
  }

  void finish() const {
    pthread_join(thread, nullptr);

    // The kernel counts a thread against the limits for a moment after it can be joined.
    while (syscall(SYS_tgkill, getpid(), id, 0) == 0) sched_yield();
  }

  static void* run(void* self) {
    Trial& trial = *static_cast<Trial*>(self);
    trial.id = syscall(SYS_gettid);
    const std::lock_guard passing(*trial.gate);
    return nullptr;
  }

  pthread_t thread;
  long id;
  std::mutex* gate;
};

}  // namespace

int startableThreads(int wanted) noexcept {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (const std::size_t bytes = openMpStackBytes()) pthread_attr_setstacksize(&attributes, bytes);

  // One more than is wanted shows that there is room for OpenMP's own records too.
  std::array<Trial, kMaxThreads + 1> trials;
  std::mutex gate;
  int started = 0;
  {
    const std::lock_guard closed(gate);
    while (started <= wanted && trials[started].start(attributes, gate)) ++started;
  }
  for (const Trial& trial : std::span(trials).first(started)) trial.finish();

  pthread_attr_destroy(&attributes);
  return started > wanted ? wanted : started / 2;
}

}  // namespace sd
