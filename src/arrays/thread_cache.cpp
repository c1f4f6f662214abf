#include "arrays/thread_cache.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <utility>

namespace sd::thread_cache {
namespace {

constexpr std::size_t kProcessBudget = std::size_t{192} << 20;
constexpr std::size_t kThreadBudget = std::size_t{64} << 20;

// Threads draw on the budget in steps, so that they seldom touch the shared count.
constexpr std::size_t kReservationStep = std::size_t{256} << 10;

constinit std::atomic<std::size_t> reservedByAll = 0;

/// Nobody ever waits for a cache, so a fork cannot leave a child stuck. One that is locked is
/// passed by. Caches outlive their threads, and serve new ones.
struct alignas(64) Cache {
  bool try_lock() { return !isLocked.exchange(true, std::memory_order_acquire); }
  void unlock() { isLocked.store(false, std::memory_order_release); }

  void clear() {
    lists.clear();
    reservedByAll -= reserved;
    reserved = 0;
  }

  std::atomic<bool> isLocked = false;
  std::atomic<bool> hasThread = true;
  bool wasUsed = false;
  std::size_t reserved = 0;
  Cache* older = nullptr;
  FreeLists lists;
};

constinit std::atomic<Cache*> newest = nullptr;
constinit thread_local Cache* ownCache = nullptr;

void abandon(void* ended) {
  Cache& cache = *static_cast<Cache*>(ended);
  if (const std::unique_lock lock(cache, std::try_to_lock); lock) cache.clear();
  cache.hasThread = false;
  ownCache = nullptr;
}

// Not a thread_local with a destructor: glibc aborts if it has no memory to register that.
constinit pthread_key_t endOfThread;

[[gnu::constructor(101)]] void watchForEndsOfThreads() {
  pthread_key_create(&endOfThread, &abandon);
}

Cache* findOrMakeCache() {
  for (Cache* cache = newest; cache != nullptr; cache = cache->older) {
    if (!cache->hasThread.exchange(true)) return cache;
  }

  void* memory = std::aligned_alloc(alignof(Cache), sizeof(Cache));
  if (memory == nullptr) return nullptr;

  auto* cache = new (memory) Cache{.older = newest, .lists = {}};
  while (!newest.compare_exchange_weak(cache->older, cache)) {
  }
  return cache;
}

void adoptCache() {
  ownCache = findOrMakeCache();
  if (ownCache != nullptr && pthread_setspecific(endOfThread, ownCache) != 0) abandon(ownCache);
}

/// Clears other threads' caches until the budget holds: first those that nobody has used since the
/// last time, as in the clock algorithm.
bool evictOthers() {
  for (int pass = 0; pass < 2; ++pass) {
    for (Cache* cache = newest; cache != nullptr; cache = cache->older) {
      if (reservedByAll <= kProcessBudget) return true;

      const std::unique_lock lock(*cache, std::try_to_lock);
      if (lock && !std::exchange(cache->wasUsed, false)) cache->clear();
    }
  }
  return reservedByAll <= kProcessBudget;
}

bool makeRoom(Cache& cache, std::size_t bytes) {
  if (cache.lists.bytes() + bytes <= cache.reserved) return true;
  if (bytes > kThreadBudget) return false;

  // A full cache is dropped whole: what is still in use soon comes back.
  if (cache.lists.bytes() + bytes > kThreadBudget) cache.clear();

  const std::size_t needed =
      (cache.lists.bytes() + bytes + kReservationStep - 1) & -kReservationStep;
  reservedByAll += needed - cache.reserved;
  cache.reserved = needed;
  if (evictOthers()) return true;

  cache.clear();
  return false;
}

}  // namespace

void* take(SizeClass size) noexcept {
  Cache* cache = ownCache;
  if (cache == nullptr) return nullptr;

  const std::unique_lock lock(*cache, std::try_to_lock);
  return lock ? cache->lists.take(size) : nullptr;
}

void put(void* block, SizeClass size) noexcept {
  if (ownCache == nullptr) adoptCache();

  if (Cache* cache = ownCache) {
    const std::unique_lock lock(*cache, std::try_to_lock);
    if (lock && makeRoom(*cache, size.bytes)) {
      cache->wasUsed = true;
      cache->lists.put(block, size);
      return;
    }
  }
  ::operator delete(block, kBlockAlignment);
}

}  // namespace sd::thread_cache
