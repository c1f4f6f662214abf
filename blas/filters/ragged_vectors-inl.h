// Vectors of which only the first `count` lanes may exist, for kernels in which that is rare.
// Include it after simd/each_target.h. It has no include guard, on purpose.

NDOPS_BEGIN_TARGET_CODE

using Floats = Vec<float>;

constexpr int kLanes = Floats::kLanes;

HWY_INLINE Floats loadUpTo(const float* from, LongType count) {
  return HWY_LIKELY(count >= kLanes) ? Floats::load(from) : Floats::load(from, count);
}

/// For results that are in memory, so that no call spills the registers of a whole tile.
HWY_NOINLINE inline void storeParts(const Floats* values, LongType pixels, float* const* targets,
                                    LongType shift, LongType count) {
  for (LongType i = 0; i < pixels; ++i) values[i].store(targets[i] + shift, count);
}

NDOPS_END_TARGET_CODE
