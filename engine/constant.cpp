#include "engine/constant.h"

#include <algorithm>
#include <mutex>

#include "arrays/lasting_memory.h"
#include "ndops/parallel.h"
#include "ndops/views.h"
#include "threads/fork_safe_mutex.h"

namespace sd::engine {
namespace {

// The elements that are worth a thread of their own to read.
constexpr LongType kReadingGrain = 256 << 10;

/// For all constants. It is held only to move pointers.
std::unique_lock<std::mutex> lockConstants() {
  static auto* mutex = new ForkSafeMutex;
  return std::unique_lock<std::mutex>(*mutex);
}

NDArray readWhole(const Constant::Store& store, const Shape& shape) {
  NDArray array = newLastingArray(shape);
  const LongType rows = shape.dims()[0];
  parallel_for(rows, divideRoundingUp(kReadingGrain, shape.length() / rows),
               [&](LongType begin, LongType end) {
                 store.read(begin, views::slice(array, 0, begin, end - begin));
               });
  return array;
}

}  // namespace

Constant::Constant(NDArray&& array)
    : shape_(array.shape()), held_(std::make_shared<const Value>(std::move(array))), lent_(held_) {}

Constant::Constant(const Shape& shape, std::shared_ptr<const Store> file)
    : shape_(shape), store_(std::move(file)) {}

bool Constant::isPacked() const {
  const auto lock = lockConstants();
  return isPacked_;
}

std::pair<std::shared_ptr<const Value>, Constant::StorePointer> Constant::arrayAndStore() const {
  const auto lock = lockConstants();
  return {lent_.lock(), store_};
}

std::shared_ptr<const Value> Constant::value() const {
  if (isSmall()) return held_;

  auto [array, store] = arrayAndStore();
  if (array) return array;

  array = std::make_shared<const Value>(readWhole(*store, shape_));
  const auto lock = lockConstants();
  lent_ = array;
  if (!isPacked_) {
    held_ = array;
    store_ = nullptr;
  }
  return array;
}

NDArray Constant::rows(LongType first, LongType count) const {
  const auto [array, store] = arrayAndStore();
  if (array) return views::slice(array->tensor(), 0, first, count);

  Dims dims = shape_.dims();
  dims[0] = count;
  NDArray part = NDArray::uninitialized(Shape(shape_.dataType(), dims));
  store->read(first, part);
  return part;
}

Constant::StorePointer Constant::packedStore(const std::string& key,
                                             FunctionRef<StorePointer()> pack) const {
  auto lock = lockConstants();
  std::erase_if(forms_, [](const auto& entry) { return entry.second.expired(); });
  for (const auto& [name, form] : forms_) {
    if (StorePointer held = name == key ? form.lock() : nullptr) return held;
  }
  lock.unlock();

  StorePointer form = pack();
  std::shared_ptr<const Value> replaced;

  lock.lock();
  forms_.emplace_back(key, form);
  if (!isSmall() && !std::exchange(isPacked_, true)) {
    store_ = form;
    replaced = std::move(held_);
  }
  lock.unlock();
  return form;
}

void Constant::leaveFile() const {
  if (!isPacked()) value();
}

}  // namespace sd::engine
