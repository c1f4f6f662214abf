#include "blas/onednn/primitive_cache.h"

#include <algorithm>
#include <list>

#include "threads/fork_safe_mutex.h"

namespace sd::blas::onednn {
namespace {

// Enough for the three passes of a deep network, at two batch sizes.
constexpr std::size_t kCapacity = 512;

struct Entry {
  Dims key;
  std::shared_ptr<const Plan> plan;
};

struct Cache {
  ForkSafeMutex mutex;
  std::list<Entry> newestFirst;
};

// Never destroyed: other threads may still be calling while the process ends.
Cache& cache = *new Cache;

}  // namespace

const dnnl::engine& cpuEngine() {
  static const dnnl::engine& engine = *new dnnl::engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

std::shared_ptr<const Plan> cachedPlan(const Dims& key,
                                       FunctionRef<std::shared_ptr<const Plan>()> make) {
  // Plans are made under the lock too, so that no child inherits one of oneDNN's own locks.
  const std::lock_guard lock(cache.mutex);
  std::list<Entry>& entries = cache.newestFirst;

  const auto found =
      std::ranges::find_if(entries, [&](const Entry& entry) { return DimSpan(entry.key) == key; });
  if (found != entries.end()) {
    entries.splice(entries.begin(), entries, found);
  } else {
    entries.push_front({key, make()});
    if (entries.size() > kCapacity) entries.pop_back();
  }
  return entries.front().plan;
}

}  // namespace sd::blas::onednn
