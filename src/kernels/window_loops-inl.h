// The loops over a block of windows in a group of channels. Include it after simd/each_target.h; it
// too is read once for each target.

NDOPS_BEGIN_TARGET_CODE

/// One vector's worth of channels, in every pixel.
template <class T>
struct Cells {
  HWY_INLINE Cells from(LongType pixel) const { return {origin + pixel * stride, stride, lanes}; }

  HWY_INLINE Vec<T> operator[](LongType pixel) const {
    const T* cell = origin + pixel * stride;
    return HWY_LIKELY(lanes == Vec<T>::kLanes) ? Vec<T>::load(cell) : Vec<T>::load(cell, lanes);
  }

  HWY_INLINE void set(LongType pixel, Vec<T> value) const {
    if (HWY_LIKELY(lanes == Vec<T>::kLanes)) {
      value.store(origin + pixel * stride);
    } else {
      value.store(origin + pixel * stride, lanes);
    }
  }

  HWY_INLINE void add(LongType pixel, Vec<T> value) const { set(pixel, (*this)[pixel] + value); }

  T* origin;
  LongType stride;
  LongType lanes;
};

/// The channels of a group that one vector holds.
template <class T>
struct ChannelVector {
  HWY_INLINE ChannelVector(LongType firstChannel, LongType groupWidth)
      : first(firstChannel), lanes(HWY_MIN(groupWidth - first, LongType{Vec<T>::kLanes})) {}

  HWY_INLINE Cells<T> of(Pixels pixels) const {
    return {reinterpret_cast<T*>(pixels.data) + first, pixels.stride, lanes};
  }

  LongType first;
  LongType lanes;
};

/// Folds each window of input 0 into its output:
///
///   total = start(channels); total = absorb(total, cell, tap, channels); finish(total, cells)
template <class T, class Start, class Absorb, class Finish>
HWY_INLINE void foldWindows(const WindowBlock block, const ChannelGroup group, Start start,
                            Absorb absorb, Finish finish) {
  // Several windows at once hide the latency. At the end of a row, the last one is repeated.
  constexpr int kWindows = 4;

  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType column = 0; column < block.columns; column += kWindows) {
      const LongType last = HWY_MIN(block.columns - column, kWindows) - 1;

      for (LongType channel = 0; channel < group.channels; channel += Vec<T>::kLanes) {
        const ChannelVector<T> channels(channel, group.channels);
        const Cells<T> x = channels.of(group.inputs[0]).from(block.shiftAt(row, column));
        const Cells<T> y = channels.of(group.output).from(block.outputAt(row, column));

        Vec<T> totals[kWindows];
        HWY_UNROLL(4)
        for (int k = 0; k < kWindows; ++k) totals[k] = start(channels);

        for (const Tap tap : block.taps) {
          const Cells<T> cells = x.from(tap.pixel);
          HWY_UNROLL(4)
          for (int k = 0; k < kWindows; ++k) {
            const Vec<T> cell = cells[HWY_MIN(k, last) * block.columnShift];
            totals[k] = absorb(totals[k], cell, tap, channels);
          }
        }

        HWY_UNROLL(4)
        for (int k = 0; k < kWindows; ++k) {
          if (k <= last) y.set(k, finish(totals[k], x.from(k * block.columnShift)));
        }
      }
    }
  }
}

/// Calls `spread(g, dx, shift, channels)` for each window, where g is its value in input 0, and dx
/// its cells in the output. `shift` leads to its cells in any other array like the output.
template <class T, class Spread>
HWY_INLINE void spreadOverWindows(const WindowBlock block, const ChannelGroup group,
                                  Spread spread) {
  if (block.taps.empty()) return;

  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType column = 0; column < block.columns; ++column) {
      const LongType shift = block.shiftAt(row, column);
      for (LongType channel = 0; channel < group.channels; channel += Vec<T>::kLanes) {
        const ChannelVector<T> channels(channel, group.channels);
        const Vec<T> g = channels.of(group.inputs[0])[block.outputAt(row, column)];
        spread(g, channels.of(group.output).from(shift), shift, channels);
      }
    }
  }
}

/// Calls `give(tap, share)` for each tap. In each lane the share is g at the first tap with the
/// greatest `valueAt(tap)`, and 0 at the others. Where no value exceeds -inf, the first tap wins.
template <class T, class ValueAt, class Give>
HWY_INLINE void giveToFirstMaximum(std::span<const Tap> taps, Vec<T> g, ValueAt valueAt,
                                   Give give) {
  const Vec<T> lowest = -std::numeric_limits<T>::infinity();
  Vec<T> greatest = lowest;
  for (const Tap tap : taps) greatest = max(valueAt(tap), greatest);

  for (const Tap tap : taps) {
    const Mask<T> wins = valueAt(tap) == greatest || greatest == lowest;
    give(tap, where(wins, g, 0));
    g = where(wins, 0, g);
  }
}

NDOPS_END_TARGET_CODE
