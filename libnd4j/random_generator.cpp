#include "ndops/random_generator.h"

#include <limits>

#include "abi.h"

namespace sd::libnd4j {

using graph::RandomGenerator;

namespace {

/// Folds an unsigned draw into the non-negative values of T.
template <class T>
T nonNegative(std::uint64_t draw) {
  constexpr std::uint64_t kMax = std::numeric_limits<T>::max();
  return static_cast<T>(draw <= kMax ? draw : draw % kMax);
}

template <class T>
T relative(RandomGenerator* handle, LongType index) {
  return guarded([&]() -> T {
    const RandomGenerator& generator = checked(handle, "random generator");
    if constexpr (std::is_floating_point_v<T>) {
      return generator.uniform(index);
    } else {
      return nonNegative<T>(sizeof(T) == 4 ? generator.bits32(index) : generator.bits64(index));
    }
  });
}

template <class T>
T next(RandomGenerator* generator) {
  const T value = relative<T>(generator, 1);
  if (generator != nullptr) generator->advance(0xDEADBEEF);
  return value;
}

}  // namespace

LIBND4J_API RandomGenerator* createRandomGenerator(LongType root, LongType node) {
  return guarded([&] { return new RandomGenerator(root, node); });
}

LIBND4J_API void deleteRandomGenerator(RandomGenerator* generator) {
  delete generator;
}

LIBND4J_API void setRandomGeneratorStates(RandomGenerator* generator, LongType root,
                                          LongType node) {
  guarded([&] { checked(generator, "random generator").setStates(root, node); });
}

LIBND4J_API LongType getRandomGeneratorRootState(RandomGenerator* generator) {
  return guarded([&] { return checked(generator, "random generator").rootState(); });
}

LIBND4J_API LongType getRandomGeneratorNodeState(RandomGenerator* generator) {
  return guarded([&] { return checked(generator, "random generator").nodeState(); });
}

LIBND4J_API float getRandomGeneratorRelativeFloat(RandomGenerator* generator, LongType index) {
  return relative<float>(generator, index);
}

LIBND4J_API double getRandomGeneratorRelativeDouble(RandomGenerator* generator, LongType index) {
  return relative<double>(generator, index);
}

LIBND4J_API int getRandomGeneratorRelativeInt(RandomGenerator* generator, LongType index) {
  return relative<int>(generator, index);
}

LIBND4J_API LongType getRandomGeneratorRelativeLong(RandomGenerator* generator, LongType index) {
  return relative<LongType>(generator, index);
}

LIBND4J_API float getRandomGeneratorNextFloat(RandomGenerator* generator) {
  return next<float>(generator);
}

LIBND4J_API double getRandomGeneratorNextDouble(RandomGenerator* generator) {
  return next<double>(generator);
}

LIBND4J_API int getRandomGeneratorNextInt(RandomGenerator* generator) {
  return next<int>(generator);
}

LIBND4J_API LongType getRandomGeneratorNextLong(RandomGenerator* generator) {
  return next<LongType>(generator);
}

// The older names.

LIBND4J_API RandomGenerator* initRandom(Ignored, long seed, long /*bufferSize*/, Ignored) {
  return createRandomGenerator(seed, seed);
}

LIBND4J_API void destroyRandom(RandomGenerator* generator) {
  deleteRandomGenerator(generator);
}

LIBND4J_API void refreshBuffer(Ignored, long seed, RandomGenerator* generator) {
  setRandomGeneratorStates(generator, seed, 0);
}

LIBND4J_API void reSeedBuffer(Ignored, long seed, RandomGenerator* generator) {
  setRandomGeneratorStates(generator, seed, 0);
}

}  // namespace sd::libnd4j
