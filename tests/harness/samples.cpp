#include "harness/samples.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "ndops/gradient_plan.h"
#include "ndops/op_registrator.h"

namespace sd::test {
namespace {

std::map<std::string, SampleFunction>& sampleFunctions() {
  static std::map<std::string, SampleFunction> functions;
  return functions;
}

/// Turns a sample of `forward` into one of its gradient. False if `forward` refuses it.
bool differentiate(const std::string& forward, Sample& sample) {
  const std::optional<Arrays> outputs = tryRun(forward, sample.call);
  if (!outputs) return false;

  const Arrays inputs = std::exchange(sample.call.inputs, {});
  const ops::GradientPlan plan = ops::planGradient(
      opNamed(forward), static_cast<int>(inputs.size()), static_cast<int>(outputs->size()));

  using Kind = ops::GradientPlan::Source::Kind;
  for (const auto [kind, index] : plan.inputs) {
    const NDArray& model = kind == Kind::Input ? inputs[index] : (*outputs)[index];
    const bool isGradient = kind == Kind::OutputGradient && !model.isEmpty();
    sample.call.inputs.push_back(isGradient ? Sampler(0, model.dataType()).data(model.dims())
                                            : model.dup());
  }
  return true;
}

}  // namespace

NDArray Sampler::generate(DimSpan dims, DataType as,
                          const std::function<double(double)>& fromUniform) {
  const NDArray values('c', dims, DOUBLE);
  std::generate_n(values.data<double>(), values.lengthOf(),
                  [&] { return fromUniform(static_cast<double>(engine_() >> 11U) * 0x1p-53); });
  return values.cast(as);
}

NDArray Sampler::data(DimSpan dims) {
  if (type == BOOL) return mask(dims);
  if (isFloat(type)) return data(dims, -2, 2);
  if (isUnsigned(type)) return data(dims, 1, 3);
  return generate(dims, type, [](double u) { return std::floor(6 * u) - (u < 0.5 ? 3 : 2); });
}

NDArray Sampler::data(DimSpan dims, double low, double high) {
  if (isFloat(type)) return generate(dims, type, [&](double u) { return low + u * (high - low); });

  const double first = std::ceil(isUnsigned(type) ? std::max(low, 0.0) : low);
  const double count = std::max(1.0, std::floor(high) - first + 1);
  return generate(dims, type, [&](double u) { return first + std::floor(u * count); });
}

NDArray Sampler::indices(DimSpan dims, LongType limit, DataType as) {
  return generate(dims, as, [&](double u) { return std::floor(u * static_cast<double>(limit)); });
}

bool registerSamples(const char* op, SampleFunction function) {
  return sampleFunctions().emplace(op, function).second;
}

bool hasOwnSamples(const std::string& op) {
  return sampleFunctions().contains(op);
}

std::vector<Sample> samplesOf(const std::string& op, LongType size, DataType type) {
  if (hasOwnSamples(op)) {
    Sampler sampler(size, type);
    sampleFunctions().at(op)(sampler);
    return sampler.take();
  }

  std::vector<Sample> samples;
  for (const std::string& forward : opsDifferentiatedBy(op)) {
    for (Sample& sample : samplesOf(forward, size, type)) {
      if (differentiate(forward, sample)) samples.push_back(std::move(sample));
    }
  }
  return samples;
}

std::vector<std::string> opsDifferentiatedBy(const std::string& op) {
  static const auto byGradient = [] {
    std::map<std::string, std::vector<std::string>> table;
    for (const char* name : ops::OpRegistrator::getInstance().getAllNames()) {
      const char* gradient = opNamed(name).describe().gradient();
      if (gradient != nullptr && *opNamed(name).getOpName() == name) {
        table[gradient].emplace_back(name);
      }
    }
    return table;
  }();
  return byGradient.contains(op) ? byGradient.at(op) : std::vector<std::string>();
}

}  // namespace sd::test
