// Reverse-mode differentiation: the updates are replayed, recording the value that each overwrites,
// and are then differentiated from last to first.
#include <algorithm>

#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/indexing/gather.h"
#include "kernels/indexing/scatter.h"
#include "kernels/moving/copy.h"
#include "kernels/moving/dense.h"
#include "ndops/dispatch.h"

namespace sd::kernels {
namespace {

/// Dense copies, with a row for each slice or update. Threads share the columns.
template <class T>
struct Tape {
  Indices indices;
  LongType length;
  const T* updates;

  /// Starts as the gradient of y, and ends as that of x.
  T* gradient;

  /// First the value that each update overwrote, and in the end the update's gradient.
  T* recorded;
};

template <class T>
void replay(const Tape<T>& tape, ScatterLoop loop, T* state, LongType begin, LongType end) {
  for (LongType k = 0; k < std::ssize(tape.indices); ++k) {
    T* row = state + tape.indices[k] * tape.length + begin;
    const LongType place = k * tape.length + begin;
    std::copy_n(row, end - begin, tape.recorded + place);

    const RowUpdate step = {reinterpret_cast<std::byte*>(row),
                            reinterpret_cast<const std::byte*>(tape.updates + place)};
    loop({&step, 1}, end - begin);
  }
}

/// `step(a, u, g)` turns the gradient g of a result into that of a, and gives that of u.
template <class T, class Step>
void walkBack(const Tape<T> tape, LongType begin, LongType end, const Step& step) {
  for (LongType k = std::ssize(tape.indices) - 1; k >= 0; --k) {
    T* __restrict g = tape.gradient + tape.indices[k] * tape.length;
    T* __restrict recorded = tape.recorded + k * tape.length;
    const T* __restrict u = tape.updates + k * tape.length;
    for (LongType i = begin; i < end; ++i) recorded[i] = step(recorded[i], u[i], g[i]);
  }
}

template <class T>
T takeIf(bool wins, T& g) {
  const T taken = wins ? g : 0;
  g = wins ? 0 : g;
  return taken;
}

template <class T>
void differentiate(Combine combine, const Tape<T>& tape, LongType begin, LongType end) {
  const auto with = [&](const auto& step) { walkBack(tape, begin, end, step); };
  switch (combine) {
    case Combine::Assign: return with([](T, T, T& g) { return takeIf(true, g); });
    case Combine::Max: return with([](T a, T u, T& g) { return takeIf(u > a, g); });
    case Combine::Min: return with([](T a, T u, T& g) { return takeIf(u < a, g); });
    case Combine::Multiply: return with([](T a, T u, T& g) { return a * std::exchange(g, g * u); });
    case Combine::Divide:
      return with([](T a, T u, T& g) {
        g /= u;
        return -(a / u) * g;
      });
    default: fail("this kind of scatter has no gradient");
  }
}

NDArray denseCopy(const NDArray& array, DataType type) {
  NDArray result = NDArray::uninitialized(Shape(type, array.dims()));
  copy(array, result);
  return result;
}

}  // namespace

void scatterGradient(const Scatter& change, const NDArray& x, const NDArray& grad,
                     const NDArray& gradX, const NDArray& gradUpdates) {
  if (change.combine == Combine::Add || change.combine == Combine::Subtract ||
      gradUpdates.isEmpty()) {
    gather(grad, change.axes, change.indices, gradUpdates);
    if (change.combine == Combine::Subtract) map(formula::negate, {gradUpdates}, {gradUpdates});
    copy(grad, gradX);
    return;
  }

  const DataType type = computeType(x.dataType());
  const bool readsValues = change.combine != Combine::Assign;
  const NDArray state = readsValues ? denseCopy(x, type) : NDArray();
  const NDArray updates = contiguous(change.updates, type);
  const NDArray gradient = denseCopy(grad, type);
  const DenseOutput recorded(gradUpdates, type);

  dispatch<RealTypes>(type, [&]<class T>() {
    const LongType count = std::ssize(change.indices);
    const Tape<T> tape = {change.indices, updates.lengthOf() / count, updates.data<T>(),
                          gradient.data<T>(), recorded.data<T>()};

    // With fewer columns each, threads would share cache lines.
    constexpr LongType kFewestColumns = 32;
    const LongType grain = std::max(grainFor(count), kFewestColumns);
    parallel_for(tape.length, grain, [&](LongType begin, LongType end) {
      if (readsValues) replay(tape, scatterLoop(change.combine, type), state.data<T>(), begin, end);
      differentiate(change.combine, tape, begin, end);
    });
  });
  recorded.commit();
  copy(gradient, gradX);
}

}  // namespace sd::kernels
