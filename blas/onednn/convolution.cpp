#include "blas/onednn/convolution.h"

#include <omp.h>

#include <algorithm>

#include "blas/onednn/primitive_cache.h"
#include "blas/vendor_call.h"
#include "formulas/arithmetic.h"
#include "kernels/elementwise/map.h"
#include "kernels/moving/dense.h"
#include "ndops/views.h"

namespace sd::blas::onednn {
namespace {

using dnnl::memory;
using kernels::DenseOutput;
using kernels::Window;
using kernels::WindowAxis;
using Tag = memory::format_tag;

enum class Pass { Forward, Transposed, Weights };

/// A dense layout that oneDNN knows by name, without and with the depth axis.
struct NamedLayout {
  NDArray inMemoryOrder(const NDArray& array) const { return views::permute(array, {order, 5}); }

  LongType order[5];
  Tag flat;
  Tag deep;
};

constexpr NamedLayout kChannelsLast = {{0, 2, 3, 4, 1}, Tag::nhwc, Tag::ndhwc};

constexpr NamedLayout kWeightLayouts[] = {
    {{2, 3, 4, 1, 0}, Tag::hwio, Tag::dhwio},
    {{0, 1, 2, 3, 4}, Tag::oihw, Tag::oidhw},
    {{0, 2, 3, 4, 1}, Tag::ohwi, Tag::odhwi},
};

/// The layout that `w` has, or else the one to copy it to.
const NamedLayout& layoutOf(const NDArray& w) {
  for (const NamedLayout& layout : kWeightLayouts) {
    if (layout.inMemoryOrder(w).shape().isContiguous()) return layout;
  }
  return kWeightLayouts[0];
}

bool isOrdinary(const WindowAxis& axis) {
  constexpr LongType kLongestStep = 64;
  return axis.span() <= axis.input && axis.pad >= 0 && axis.pad < axis.span() &&
         axis.padAfter() < axis.span() &&
         std::max({axis.kernel, axis.stride, axis.dilation}) <= kLongestStep;
}

/// oneDNN's vectors run along the channels that it writes, its offsets have 32 bits, and compiling
/// pays only for real work. A pointwise convolution is a plain product already.
bool suitsOnednn(Pass pass, const Window& window, const NDArray& x, const NDArray& w,
                 const NDArray& y) {
  constexpr LongType kFewestChannels = 16;
  constexpr LongType kMostElements = LongType{1} << 28;
  constexpr LongType kFewestProducts = LongType{1} << 22;

  const bool readsXInPlace = pass == Pass::Forward && x.sizeAt(1) > 1 && x.strideAt(1) == 1;
  const bool fillsVectors =
      w.sizeAt(0) >= kFewestChannels && (w.sizeAt(1) >= kFewestChannels || readsXInPlace);
  return fillsVectors && std::ranges::all_of(window.axes, isOrdinary) && !window.isPointwise() &&
         std::max({x.lengthOf(), w.lengthOf(), y.lengthOf()}) <= kMostElements &&
         y.lengthOf() / w.sizeAt(0) * w.lengthOf() >= kFewestProducts;
}

/// What oneDNN calls the parts of a convolution.
struct Problem {
  Problem(const Window& window, DimSpan xDims, DimSpan wDims, DimSpan yDims,
          const NamedLayout& weightLayout, bool hasBias) {
    const bool isFlat = window.axes[0] == WindowAxis();
    const auto describe = [&](DimSpan dims, Tag tag) {
      memory::dims own(dims.begin(), dims.end());
      if (isFlat) own.erase(own.begin() + 2);
      return memory::desc(own, memory::data_type::f32, tag);
    };

    x = describe(xDims, isFlat ? kChannelsLast.flat : kChannelsLast.deep);
    y = describe(yDims, isFlat ? kChannelsLast.flat : kChannelsLast.deep);
    w = describe(wDims, isFlat ? weightLayout.flat : weightLayout.deep);
    anyW = describe(wDims, Tag::any);
    if (hasBias) bias = memory::desc({wDims[0]}, memory::data_type::f32, Tag::a);

    for (const WindowAxis& axis : std::span(window.axes).subspan(isFlat ? 1 : 0)) {
      strides.push_back(axis.stride);
      gaps.push_back(axis.dilation - 1);
      before.push_back(axis.pad);
      after.push_back(std::max<LongType>(axis.padAfter(), 0));
    }
  }

  memory::desc x, w, anyW, bias, y;
  memory::dims strides, gaps, before, after;
};

dnnl::primitive_attr withOurScratch() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

/// `hint` is the forward descriptor, which the backward ones need. An empty result is a refusal.
template <class Primitive, class... Leading>
typename Primitive::primitive_desc describePrimitive(const Problem& p,
                                                     const std::tuple<Leading...>& leading,
                                                     const auto&... hint) {
  using Descriptor = typename Primitive::primitive_desc;
  const auto describe = [&](const Leading&... first) {
#if DNNL_VERSION_MAJOR >= 3
    return Descriptor(cpuEngine(), first..., p.strides, p.gaps, p.before, p.after, hint...,
                      withOurScratch(), true);
#else
    const typename Primitive::desc operation(first..., p.strides, p.gaps, p.before, p.after);
    return Descriptor(operation, withOurScratch(), cpuEngine(), hint..., true);
#endif
  };
  return std::apply(describe, leading);
}

std::shared_ptr<const Plan> makePlan(Pass pass, const Problem& p) {
  constexpr auto kDirect = dnnl::algorithm::convolution_direct;
  const auto purpose = pass == Pass::Forward ? dnnl::prop_kind::forward_inference
                                             : dnnl::prop_kind::forward_training;
  const auto forward = describePrimitive<dnnl::convolution_forward>(
      p, std::tuple(purpose, kDirect, p.x, p.anyW, p.bias, p.y));
  if (!forward) return nullptr;

  dnnl::primitive_desc chosen = forward;
  const std::tuple operands(kDirect, p.x, p.anyW, p.y);
  if (pass == Pass::Transposed) {
    chosen = describePrimitive<dnnl::convolution_backward_data>(p, operands, forward);
  } else if (pass == Pass::Weights) {
    chosen = describePrimitive<dnnl::convolution_backward_weights>(p, operands, forward);
  }
  if (!chosen || std::string_view(chosen.impl_info_str()).starts_with("ref")) return nullptr;

  const bool writesWeights = pass == Pass::Weights;
  const memory::desc native = writesWeights ? chosen.diff_weights_desc(0) : chosen.weights_desc(0);
  const dnnl::reorder::primitive_desc reorder(cpuEngine(), writesWeights ? native : p.w,
                                              cpuEngine(), writesWeights ? p.w : native,
                                              withOurScratch());
  return std::make_shared<const Plan>(Plan{dnnl::primitive(chosen), native,
                                           chosen.scratchpad_desc(), dnnl::reorder(reorder),
                                           reorder.scratchpad_desc()});
}

/// Memory of ours under one of oneDNN's descriptions.
struct Buffer {
  explicit Buffer(const memory::desc& description)
      : storage(NDArray::uninitialized(
            Shape::vector(UINT8, static_cast<LongType>(description.get_size()) + 1))),
        handle(description, cpuEngine(), storage.bytes()) {}

  NDArray storage;
  memory handle;
};

/// The arrays of one pass, as float32 in the layouts that the Problem names.
struct DenseArrays {
  const NDArray& x;
  const NDArray& w;
  const NDArray& y;
  const NDArray* bias = nullptr;
};

void execute(Pass pass, const Problem& problem, const Plan& plan, const DenseArrays& arrays) {
  dnnl::stream stream(cpuEngine());
  const memory x(problem.x, cpuEngine(), arrays.x.bytes());
  const memory w(problem.w, cpuEngine(), arrays.w.bytes());
  const memory y(problem.y, cpuEngine(), arrays.y.bytes());
  const Buffer native(plan.weights);
  const Buffer scratch(plan.scratch);

  const auto reorder = [&](const memory& from, const memory& to) {
    const Buffer own(plan.reorderScratch);
    plan.reorder.execute(
        stream, {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}, {DNNL_ARG_SCRATCHPAD, own.handle}});
    stream.wait();
  };

  const bool writesWeights = pass == Pass::Weights;
  std::unordered_map<int, memory> arguments = {
      {pass == Pass::Transposed ? DNNL_ARG_DIFF_SRC : DNNL_ARG_SRC, x},
      {writesWeights ? DNNL_ARG_DIFF_WEIGHTS : DNNL_ARG_WEIGHTS, native.handle},
      {pass == Pass::Forward ? DNNL_ARG_DST : DNNL_ARG_DIFF_DST, y},
      {DNNL_ARG_SCRATCHPAD, scratch.handle}};
  if (arrays.bias != nullptr) {
    arguments.emplace(DNNL_ARG_BIAS, memory(problem.bias, cpuEngine(), arrays.bias->bytes()));
  }

  if (!writesWeights) reorder(w, native.handle);
  plan.primitive.execute(stream, arguments);
  stream.wait();
  if (writesWeights) reorder(native.handle, w);
}

/// One pass over arrays of given shapes.
class Call {
 public:
  Call(Pass pass, const Window& window, const NDArray& x, const NDArray& w, const NDArray& y,
       bool hasBias = false)
      : pass_(pass),
        weightLayout_(layoutOf(w)),
        problem_(window, x.dims(), w.dims(), y.dims(), weightLayout_, hasBias),
        key_{static_cast<LongType>(pass),     x.sizeAt(0),    w.sizeAt(0), w.sizeAt(1),
             &weightLayout_ - kWeightLayouts, hasBias ? 1 : 0} {
    for (const WindowAxis& a : window.axes) {
      key_.append({a.input, a.output, a.kernel, a.stride, a.pad, a.dilation});
    }
  }

  NDArray weightsInMemoryOrder(const NDArray& w) const { return weightLayout_.inMemoryOrder(w); }

  bool run(const DenseArrays& arrays) const {
    const VendorCall call(VendorCall::Threads::Team);
    Dims key = key_;
    key.push_back(omp_get_max_threads());

    try {
      const auto plan = cachedPlan(key, [&] { return makePlan(pass_, problem_); });
      if (plan) execute(pass_, problem_, *plan, arrays);
      return plan != nullptr;
    } catch (const dnnl::error& error) {
      if (error.status == dnnl_out_of_memory) throw std::bad_alloc();
      return false;
    }
  }

 private:
  Pass pass_;
  const NamedLayout& weightLayout_;
  Problem problem_;
  Dims key_;
};

NDArray floatsOf(const NDArray& array) {
  return kernels::contiguous(array, FLOAT32);
}

NDArray channelsLast(const NDArray& images) {
  return kChannelsLast.inMemoryOrder(images);
}

}  // namespace

bool convolve(const Window& window, const NDArray& x, const NDArray& w, const NDArray* bias,
              const NDArray& y) {
  if (x.dataType() == DOUBLE || !suitsOnednn(Pass::Forward, window, x, w, y)) return false;

  const Call call(Pass::Forward, window, x, w, y, bias != nullptr);
  const NDArray offsets = bias != nullptr ? floatsOf(*bias) : NDArray();
  const DenseOutput result(channelsLast(y), FLOAT32);
  if (!call.run({floatsOf(channelsLast(x)), floatsOf(call.weightsInMemoryOrder(w)), result.array(),
                 bias != nullptr ? &offsets : nullptr})) {
    return false;
  }
  result.commit();
  return true;
}

bool convolveTransposed(const Window& window, const NDArray& y, const NDArray& w,
                        const NDArray* bias, const NDArray& x) {
  if (y.dataType() == DOUBLE || !suitsOnednn(Pass::Transposed, window, x, w, y)) return false;

  const Call call(Pass::Transposed, window, x, w, y);
  const DenseOutput result(channelsLast(x), FLOAT32);
  if (!call.run(
          {result.array(), floatsOf(call.weightsInMemoryOrder(w)), floatsOf(channelsLast(y))})) {
    return false;
  }
  if (bias != nullptr) kernels::map(formula::add, {result.array(), *bias}, {result.array()});
  result.commit();
  return true;
}

bool correlateImages(const Window& window, const NDArray& x, const NDArray& y, const NDArray& w) {
  if (x.dataType() == DOUBLE || !suitsOnednn(Pass::Weights, window, x, w, y)) return false;

  const Call call(Pass::Weights, window, x, w, y);
  const DenseOutput result(call.weightsInMemoryOrder(w), FLOAT32);
  if (!call.run({floatsOf(channelsLast(x)), result.array(), floatsOf(channelsLast(y))})) {
    return false;
  }
  result.commit();
  return true;
}

}  // namespace sd::blas::onednn
