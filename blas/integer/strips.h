// A panel of weights stays in the cache while strips of rows pass over it.
#pragma once

#include <cstddef>
#include <span>

#include "ndops/dims.h"

namespace sd::blas {

inline constexpr int kMostStripRows = 6;

/// What a tile fetches for later ones: a cache line for each that it reads, or for every second one
/// if it is tall.
struct Lookahead {
  static constexpr int linesPerFetch(LongType rows) { return rows >= 4 ? 2 : 1; }

  template <int kRows, int kBytesRead>
  [[gnu::always_inline]] void fetch() {
#pragma GCC unroll 64
    for (int done = 0; done < kBytesRead; done += 64 * linesPerFetch(kRows), next += step) {
      __builtin_prefetch(next, 0, 2);
    }
  }

  const std::byte* next;
  LongType step;
};

/// Calls `body(top, height, lookahead)` for strips of about one height. Each reads `bytesRead` of
/// the panel, and between them they fetch the next.
template <class Body>
void forEachStrip(LongType rows, LongType mostRows, std::span<const std::byte> panel,
                  LongType bytesRead, const Body& body) {
  const LongType strips = divideRoundingUp(rows, mostRows);
  const LongType least = rows / strips;
  const LongType taller = rows % strips;
  const LongType share = std::ssize(panel) / strips;
  const LongType step = divideRoundingUp(64 * share, bytesRead);

  const std::byte* next = panel.data() + panel.size();
  for (LongType strip = 0, top = 0; strip < strips; ++strip, next += share) {
    const LongType height = least + (strip < taller ? 1 : 0);
    body(top, height, Lookahead{next, step * Lookahead::linesPerFetch(height)});
    top += height;
  }
}

}  // namespace sd::blas
