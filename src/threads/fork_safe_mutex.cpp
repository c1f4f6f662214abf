#include "threads/fork_safe_mutex.h"

#include <pthread.h>

namespace sd {
namespace {

constinit std::mutex listMutex;
constinit ForkSafeMutex* newest = nullptr;

}  // namespace

ForkSafeMutex::ForkSafeMutex() {
  [[maybe_unused]] static const int installed = pthread_atfork(&lockAll, &unlockAll, &unlockAll);

  const std::lock_guard lock(listMutex);
  older_ = newest;
  newest = this;
}

void ForkSafeMutex::lockAll() {
  listMutex.lock();
  for (ForkSafeMutex* each = newest; each != nullptr; each = each->older_) each->lock();
}

void ForkSafeMutex::unlockAll() {
  for (ForkSafeMutex* each = newest; each != nullptr; each = each->older_) each->unlock();
  listMutex.unlock();
}

}  // namespace sd
