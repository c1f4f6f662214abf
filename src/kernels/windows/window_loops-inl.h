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

  /// The same for the innermost loops, without a branch where there are masks.
  HWY_INLINE Vec<T> read(LongType pixel) const {
#if HWY_TARGET == HWY_AVX3
    const typename Vec<T>::Tag tag;
    return hn::MaskedLoad(hn::FirstN(tag, lanes), tag, origin + pixel * stride);
#else
    return (*this)[pixel];
#endif
  }

  HWY_INLINE void set(LongType pixel, Vec<T> value) const {
    if (HWY_LIKELY(lanes == Vec<T>::kLanes)) {
      value.store(origin + pixel * stride);
    } else {
      value.store(origin + pixel * stride, lanes);
    }
  }

  HWY_INLINE void add(LongType pixel, Vec<T> value) const {
    set(pixel, (*this)[pixel] + value);
  }

  /// Windows move through memory in steps too uneven for the hardware prefetcher.
  HWY_INLINE void prefetch(LongType pixel) const {
    constexpr LongType kDistance = 4096 / sizeof(T);
    __builtin_prefetch(origin + pixel * stride + kDistance);
  }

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

template <int kWindows, class T, class Read, class Start, class Absorb, class Finish>
HWY_INLINE void foldVector(const WindowBlock& block, const ChannelGroup& group, LongType row,
                           LongType column, ChannelVector<T> channels, Read read, Start start,
                           Absorb absorb, Finish finish) {
  const LongType lastPixel = block.taps.empty() ? 0 : block.taps.back().pixel;
  const Cells<T> x = channels.of(group.inputs[0]).from(block.shiftAt(row, column));
  const Cells<T> y = channels.of(group.output).from(block.outputAt(row, column));

  Vec<T> totals[kWindows];
  HWY_UNROLL(6)
  for (int k = 0; k < kWindows; ++k) {
    totals[k] = start(channels);
    x.prefetch(lastPixel + k * block.columnShift);
  }

  for (const Tap tap : block.taps) {
    const Cells<T> cells = x.from(tap.pixel);
    HWY_UNROLL(6)
    for (int k = 0; k < kWindows; ++k) {
      totals[k] = absorb(totals[k], read(cells.from(k * block.columnShift)), tap, channels);
    }
  }

  HWY_UNROLL(6)
  for (int k = 0; k < kWindows; ++k) y.set(k, finish(totals[k], x.from(k * block.columnShift)));
}

/// Partial loads are slow, so the last vector overlaps the one before, and a lone lane, such as an
/// edge column of a plane, is broadcast.
template <int kWindows, class T, class... Steps>
HWY_INLINE void foldNeighbours(const WindowBlock& block, const ChannelGroup& group, LongType row,
                               LongType column, Steps... steps) {
  constexpr LongType kLanes = Vec<T>::kLanes;
  if (group.channels >= kLanes) {
    for (LongType channel = 0; channel < group.channels; channel += kLanes) {
      const LongType first = HWY_MIN(channel, group.channels - kLanes);
      foldVector<kWindows, T>(
          block, group, row, column, {first, first + kLanes},
          [](Cells<T> cells) HWY_ATTR { return Vec<T>::load(cells.origin); }, steps...);
    }
  } else if (HWY_TARGET == HWY_AVX2 && group.channels == 1) {
    foldVector<kWindows, T>(
        block, group, row, column, {0, 1},
        [](Cells<T> cells) HWY_ATTR { return Vec<T>(*cells.origin); }, steps...);
  } else if (group.channels > 0) {
    foldVector<kWindows, T>(
        block, group, row, column, {0, group.channels},
        [](Cells<T> cells) HWY_ATTR { return cells.read(0); }, steps...);
  }
}

/// Folds each window of input 0 into its output:
///
///   total = start(channels); total = absorb(total, cell, tap, channels); finish(total, cells)
template <class T, class... Steps>
HWY_INLINE void foldWindows(const WindowBlock block, const ChannelGroup group, Steps... steps) {
  // Several windows at once hide the latency. The last of a row overlap those before.
  constexpr int kWindows = HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128 ? 1 : 6;

  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    if (kWindows > 1 && block.columns >= kWindows) {
      for (LongType column = 0; column < block.columns; column += kWindows) {
        foldNeighbours<kWindows, T>(block, group, row, HWY_MIN(column, block.columns - kWindows),
                                    steps...);
      }
    } else {
      for (LongType column = 0; column < block.columns; ++column) {
        foldNeighbours<1, T>(block, group, row, column, steps...);
      }
    }
  }
}

/// For a fold that skips NaN: `total`, but NaN in those of the `suspects` lanes whose window holds
/// nothing else.
template <class T>
HWY_INLINE Vec<T> nanIfAllNan(std::span<const Tap> taps, Cells<T> x, Mask<T> suspects,
                              Vec<T> total) {
  if (HWY_LIKELY(!suspects.any()) || taps.empty()) return total;

  for (const Tap tap : taps) suspects = suspects && isNan(x[tap.pixel]);
  return where(suspects, std::numeric_limits<T>::quiet_NaN(), total);
}

/// Calls `spread(g, x, give, channels)` for each window, where g is its value in input 0, and x its
/// cells in input 1, if there is one. `give(tap, share)` adds to a cell of the output, once at
/// most.
template <class T, class Spread>
HWY_INLINE void spreadOverWindows(const WindowBlock block, const ChannelGroup group,
                                  Spread spread) {
  if (block.taps.empty()) return;

  const Pixels x = group.inputs[1].data != nullptr ? group.inputs[1] : group.output;
  for (LongType row = block.rows.begin; row < block.rows.end; ++row) {
    for (LongType column = 0; column < block.columns; ++column) {
      const LongType shift = block.shiftAt(row, column);
      for (LongType channel = 0; channel < group.channels; channel += Vec<T>::kLanes) {
        const ChannelVector<T> channels(channel, group.channels);
        const Vec<T> g = channels.of(group.inputs[0]).read(block.outputAt(row, column));
        const Cells<T> dx = channels.of(group.output).from(shift);
        const auto give = [&](Tap tap, Vec<T> share) HWY_ATTR {
          dx.set(tap.pixel, block.hasOverlaps ? dx[tap.pixel] + share : share);
        };
        spread(g, channels.of(x).from(shift), give, channels);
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
