#include "engine/instructions/growing_cache.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <unordered_map>

#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"
#include "threads/fork_safe_mutex.h"

namespace sd::engine {
namespace {

constexpr int kTimeAxis = 2;
constexpr LongType kLeastSpareTimes = 32;

/// The memory of a cache. Callers may hand it back as a bare address, so it is found by that.
class Room {
 public:
  Room(DataType type, Dims dims) : filled_(dims[kTimeAxis]) {
    dims[kTimeAxis] = checkedSum(dims[kTimeAxis], std::max(dims[kTimeAxis] / 4, kLeastSpareTimes));
    whole_ = NDArray::uninitialized(Shape(type, dims));
  }
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  ~Room() {
    const std::scoped_lock lock(directory().mutex);
    directory().rooms.erase(whole_.bytes());
  }

  /// Its first `dims` times count as filled.
  static std::shared_ptr<Room> create(DataType type, DimSpan dims) {
    auto room = std::make_shared<Room>(type, dims);
    const std::scoped_lock lock(directory().mutex);
    directory().rooms[room->whole_.bytes()] = room;
    return room;
  }

  /// The room whose first times `array` is, if any.
  static std::shared_ptr<Room> behind(const NDArray& array) {
    std::unique_lock lock(directory().mutex);
    const auto found = directory().rooms.find(array.bytes());
    std::shared_ptr<Room> room = found != directory().rooms.end() ? found->second.lock() : nullptr;
    lock.unlock();
    return room && room->startsWith(array) ? room : nullptr;
  }

  /// Takes the times up to `end`, unless they do not fit or another run has gone on from `start`.
  bool claim(LongType start, LongType end) {
    return end <= whole_.sizeAt(kTimeAxis) && filled_.compare_exchange_strong(start, end);
  }

  static NDArray firstTimes(const std::shared_ptr<Room>& room, LongType count) {
    const NDArray& whole = room->whole_;
    const std::size_t bytes = whole.lengthOf() * whole.sizeOfT();
    return {std::make_shared<DataBuffer>(whole.bytes(), bytes, room), 0,
            views::slice(whole, kTimeAxis, 0, count).shape()};
  }

 private:
  struct Directory {
    ForkSafeMutex mutex;
    std::unordered_map<const std::byte*, std::weak_ptr<Room>> rooms;
  };

  static Directory& directory() {
    static auto* all = new Directory;
    return *all;
  }

  bool startsWith(const NDArray& array) const {
    if (array.rankOf() != whole_.rankOf() || array.dataType() != whole_.dataType()) return false;

    for (int axis = 0; axis < array.rankOf(); ++axis) {
      if (axis != kTimeAxis && array.sizeAt(axis) != whole_.sizeAt(axis)) return false;
      if (array.sizeAt(axis) > 1 && array.strideAt(axis) != whole_.strideAt(axis)) return false;
    }
    return true;
  }

  NDArray whole_;
  std::atomic<LongType> filled_;
};

class GrowingCache final : public Instruction {
 public:
  explicit GrowingCache(std::shared_ptr<const Instruction> call) : call_(std::move(call)) {}

  std::string_view name() const override { return "grow_cache"; }

  void run(Operands operands, Session& session) const override {
    if (!appends(operands.inputs)) return call_->run(operands, session);

    const NDArray& past = operands.inputs[0].tensor();
    const NDArray& rows = operands.inputs[1].tensor();
    const LongType start = past.sizeAt(kTimeAxis);
    Dims dims = rows.dims();
    dims[kTimeAxis] += start;

    std::shared_ptr<Room> room = start > 0 ? Room::behind(past) : nullptr;
    const bool isInPlace = room && room->claim(start, dims[kTimeAxis]);
    if (!isInPlace) room = Room::create(rows.dataType(), dims);

    NDArray present = Room::firstTimes(room, dims[kTimeAxis]);
    if (!isInPlace && start > 0) kernels::copy(past, views::slice(present, kTimeAxis, 0, start));
    kernels::copy(rows, views::slice(present, kTimeAxis, start, rows.sizeAt(kTimeAxis)));
    operands.outputs[0] = std::move(present);
  }

 private:
  static bool appends(std::span<const Input> inputs) {
    const NDArray& past = inputs[0].tensor();
    const NDArray& rows = inputs[1].tensor();
    if (past.rankOf() != 4 || rows.rankOf() != 4 || rows.isEmpty() || !rows.isR() ||
        rows.dataType() != past.dataType() || rows.dims().first(2) != past.dims().first(2) ||
        rows.sizeAt(3) != past.sizeAt(3)) {
      return false;
    }
    if (inputs.size() == 2) return true;

    // Those of extend_cache: where each example's rows go, and the length to come.
    const auto areAll = [](const NDArray& values, LongType count, LongType wanted) {
      return values.isZ() && values.rankOf() <= 1 &&
             (values.lengthOf() == 1 || values.lengthOf() == count) &&
             std::ranges::count(kernels::readIntegers(values), wanted) == values.lengthOf();
    };
    const LongType start = past.sizeAt(kTimeAxis);
    return areAll(inputs[2].tensor(), past.sizeAt(0), start) &&
           areAll(inputs[3].tensor(), 1, start + rows.sizeAt(kTimeAxis));
  }

  std::shared_ptr<const Instruction> call_;
};

}  // namespace

std::shared_ptr<Instruction> makeGrowingCache(std::shared_ptr<const Instruction> call) {
  return std::make_shared<GrowingCache>(std::move(call));
}

bool isGrowingCache(const NDArray& array) {
  return Room::behind(array) != nullptr;
}

}  // namespace sd::engine
