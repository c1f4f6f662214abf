// Turns a formula into a MapKernel. Part of simd/each_target.h.
//
//   template <class V>
//   V elu(V x, V alpha) { return where(x < 0, alpha * expm1(x), x); }
//
//   NDOPS_MAP_KERNEL(elu, RealTypes, .constants = 1, .cost = 4)
//
// defines sd::formula::elu, which a header declares. V is a Vec for float and double, and a plain
// number for integers, whose loops the compiler vectorises. A formula returns a V, a comparison
// (stored as bool), or a std::array of Vs for as many outputs.

NDOPS_BEGIN_TARGET_CODE

template <class Result>
constexpr int kOutputsOf = 1;

template <class V, std::size_t Size>
constexpr int kOutputsOf<std::array<V, Size>> = Size;

/// Where a MapLoop reads a row. A repeated element is spread over `copies`, which has room for a
/// step, so that the loop reads both kinds of input alike.
template <class T>
HWY_INLINE const T* rowOrCopies(const std::byte* data, bool isRepeated, T* copies) {
  const auto* row = reinterpret_cast<const T*>(data);
  if (!isRepeated) return row;

  if constexpr (std::is_floating_point_v<T>) {
    Vec<T>(*row).store(copies);
  } else {
    std::fill_n(copies, simd::kVectorBytes / sizeof(T), T{*row});
  }
  return copies;
}

template <class Formula, MapSignature kSignature, class T>
class MapLoopFor {
  static constexpr bool kIsVector = std::is_floating_point_v<T> && !kSignature.scalar;
  static constexpr int kStep = simd::kVectorBytes / sizeof(T);

  using V = std::conditional_t<kIsVector, Vec<T>, T>;
  using Inputs = std::make_index_sequence<kSignature.inputs>;
  using Constants = std::make_index_sequence<kSignature.constants>;

  template <std::size_t... I, std::size_t... C>
  static auto resultOf(std::index_sequence<I...>, std::index_sequence<C...>)
      -> decltype(Formula::apply((static_cast<void>(I), std::declval<V>())...,
                                 (static_cast<void>(C), std::declval<V>())...));
  using Result = decltype(resultOf(Inputs(), Constants()));

 public:
  static constexpr int kOutputs = kOutputsOf<Result>;
  static constexpr bool kYieldsBool =
      std::is_same_v<Result, bool> || std::is_same_v<Result, Mask<T>>;

  static HWY_FLATTEN void run(const std::byte* const* inputs, unsigned repeated,
                              std::byte* const* outputs, const std::byte* constants,
                              LongType columns, const MapRows& rows) {
    loop(inputs, repeated, outputs, reinterpret_cast<const T*>(constants), columns, rows, Inputs(),
         Constants(), std::make_index_sequence<kOutputs>());
  }

 private:
  using Out = std::conditional_t<kYieldsBool, std::uint8_t, T>;

  template <std::size_t Index>
  static HWY_INLINE auto outputOf(const Result& result) {
    if constexpr (kOutputs > 1) {
      return result[Index];
    } else {
      return result;
    }
  }

  template <std::size_t... I, std::size_t... C, std::size_t... O>
  static HWY_INLINE void loop(const std::byte* const* inputs, unsigned repeated,
                              std::byte* const* outputs, [[maybe_unused]] const T* constants,
                              LongType columns, const MapRows& rows,
                              std::index_sequence<I...> inputIndices,
                              std::index_sequence<C...> constantIndices,
                              std::index_sequence<O...> outputIndices) {
    const LongType moves[] = {((repeated >> I) & 1U) != 0 ? 0 : -1 ...};
    const std::array<V, sizeof...(C)> fixed = {V(constants[C])...};
    alignas(simd::kVectorBytes) T copies[sizeof...(I)][kStep];

    for (LongType row = 0; row < rows.count; ++row) {
      const T* const in[] = {
          rowOrCopies(inputs[I] + row * rows.inputStrides[I], moves[I] == 0, copies[I])...};
      Out* const out[] = {reinterpret_cast<Out*>(outputs[O] + row * rows.outputStrides[O])...};
      mapRow(in, moves, fixed.data(), out, columns, inputIndices, constantIndices, outputIndices);
    }
  }

  /// `moves` masks the column: it is 0 for a repeated input, and else all ones.
  template <std::size_t... I, std::size_t... C, std::size_t... O>
  static HWY_INLINE void mapRow(const T* const* in, const LongType* moves,
                                [[maybe_unused]] const V* fixed, Out* const* out, LongType count,
                                std::index_sequence<I...>, std::index_sequence<C...>,
                                std::index_sequence<O...>) {
    if constexpr (kIsVector) {
      for (LongType i = 0; i < count; i += V::kLanes) {
        const Result result =
            Formula::apply(V::loadPastStores(in[I] + (i & moves[I]))..., fixed[C]...);
        (outputOf<O>(result).store(out[O] + i), ...);
      }
    } else if constexpr (kSignature.scalar) {
      for (LongType i = 0; i < count; ++i) {
        const Result result = Formula::apply(in[I][i & moves[I]]..., fixed[C]...);
        ((out[O][i] = outputOf<O>(result)), ...);
      }
    } else {
      // A fixed count and a local buffer spare the vectoriser all tails and tests for overlap.
      for (LongType i = 0; i < count; i += kStep) {
        Out buffer[kOutputs][kStep];
        for (int k = 0; k < kStep; ++k) {
          const Result result = Formula::apply(in[I][(i & moves[I]) + k]..., fixed[C]...);
          ((buffer[O][k] = outputOf<O>(result)), ...);
        }
        (std::memcpy(out[O] + i, buffer[O], sizeof(buffer[O])), ...);
      }
    }
  }
};

template <class Formula, MapSignature kSignature, class First, class... Rest>
consteval MapLoops makeMapLoops(TypeList<First, Rest...>) {
  using Model = MapLoopFor<Formula, kSignature, First>;

  MapLoops loops = {{}, Model::kOutputs, Model::kYieldsBool};
  loops.byType[dataTypeOf<First>()] = &Model::run;
  ((loops.byType[dataTypeOf<Rest>()] = &MapLoopFor<Formula, kSignature, Rest>::run), ...);
  return loops;
}

NDOPS_END_TARGET_CODE

// The baseline is compiled last, when every target's loops exist.
#undef NDOPS_EXPORT_MAP_KERNEL
#if HWY_ONCE
#define NDOPS_EXPORT_MAP_KERNEL(NAME, ...)                          \
  NDOPS_CLOSE_TARGET_NAMESPACE                                      \
  constinit const sd::kernels::MapKernel sd::formula::NAME = {      \
      {__VA_ARGS__}, {{NDOPS_VERSIONS(&kernels::, NAME##_loops)}}}; \
  NDOPS_OPEN_TARGET_NAMESPACE
#else
#define NDOPS_EXPORT_MAP_KERNEL(NAME, ...)
#endif

/// TYPES is a TypeList of compute types. The other parameters are members of MapSignature.
#define NDOPS_MAP_KERNEL(NAME, TYPES, ...)                              \
  struct NAME##_formula {                                               \
    template <class... V>                                               \
    static HWY_INLINE auto apply(V... values) {                         \
      return NAME(values...);                                           \
    }                                                                   \
  };                                                                    \
  constexpr MapLoops NAME##_loops =                                     \
      makeMapLoops<NAME##_formula, MapSignature{__VA_ARGS__}>(TYPES()); \
  NDOPS_EXPORT_MAP_KERNEL(NAME, __VA_ARGS__)
