#include "tools/models.h"

#include <algorithm>
#include <chrono>

#include "tools/deviation.h"
#include "tools/feeds.h"
#include "tools/op_text.h"
#include "tools/saving.h"

namespace ndops::cli {
namespace {

template <class Work>
double secondsOf(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

Results runOnce(const Model& model, const Feeds& feeds, const Request& request, int flags = 0) {
  const std::vector<const char*> names = pointersTo(request.fetched);
  return make<Results>(ndops_model_run, model.get(), feeds.values().data(), feeds.values().size(),
                       names.data(), names.size(), flags);
}

/// The time of several runs' steps, summed under names.
class Tally {
 public:
  void add(const std::string& name, const std::string& onnxOperator, const ndops_node_time& step) {
    const auto [entry, isNew] = positions_.try_emplace({name, onnxOperator}, shares_.size());
    if (isNew) shares_.push_back({name, onnxOperator, {}, 0});

    TimeShare& share = shares_[entry->second];
    if (std::ranges::count(share.ops, step.op) == 0) share.ops.emplace_back(step.op);
    share.seconds += step.seconds;
  }

  /// For one run, with the slowest first.
  std::vector<TimeShare> shares(std::int64_t runs) const {
    std::vector<TimeShare> sorted = shares_;
    for (TimeShare& share : sorted) share.seconds /= static_cast<double>(runs);
    std::ranges::stable_sort(sorted, std::greater(), &TimeShare::seconds);
    return sorted;
  }

 private:
  std::map<std::pair<std::string, std::string>, std::size_t> positions_;
  std::vector<TimeShare> shares_;
};

std::vector<Output> outputsOf(const Results& results) {
  std::vector<Output> outputs;
  for (const ndops_value& value : std::span(results->values, results->count)) {
    for (std::size_t k = 0; k < value.count; ++k) {
      const std::string index = value.kind == NDOPS_SEQUENCE ? "[" + std::to_string(k) + "]" : "";
      outputs.push_back({value.name + index, make<Array>(ndops_array_share, value.arrays[k]), ""});
    }
  }
  return outputs;
}

bool isQuantised(const Request& request) {
  return request.quantize != "none";
}

/// Runs the file as it is, once the quantised model has made room.
void addDeviations(std::vector<Output>& outputs, Model model, const Feeds& feeds,
                   const Request& request) {
  model.reset();
  model = make<Model>(ndops_model_load, request.op.c_str());
  const std::vector<Output> exact = outputsOf(runOnce(model, feeds, request));

  for (Output& output : outputs) {
    const auto twin = std::ranges::find(exact, output.name, &Output::name);
    if (twin != exact.end()) output.deviation = deviationOf(output.array, twin->array);
  }
}

}  // namespace

Model loadModel(const Request& request) {
  const char* const options[] = {"quantize", request.quantize.c_str(), nullptr};
  return make<Model>(ndops_model_load_with, request.op.c_str(), options);
}

std::vector<Output> runModel(const Request& request) {
  checkDestinations(request);
  Model model = loadModel(request);
  const Feeds feeds(model, request);
  std::vector<Output> outputs = outputsOf(runOnce(model, feeds, request));
  if (isQuantised(request)) addDeviations(outputs, std::move(model), feeds, request);

  if (!shareOut(request.outputs, outputs)) {
    std::vector<std::string> names(outputs.size());
    std::ranges::transform(outputs, names.begin(), &Output::name);
    throw std::invalid_argument("give one -o for each output: " + joined(names) +
                                "; or one FILE.npz for all");
  }
  saveAll(outputs, request.compress);
  return outputs;
}

ModelTiming benchModel(const Request& request) {
  ModelTiming timing = {};
  Model model;
  timing.loadSeconds = secondsOf([&] { model = loadModel(request); });

  const Feeds feeds(model, request);
  const auto timeOneRun = [&] { return secondsOf([&] { runOnce(model, feeds, request); }); };
  timing.inputs = feeds.texts();
  timing.firstSeconds = timeOneRun();

  std::vector<double> samples;
  for (double spent = 0; spent < request.seconds || samples.size() < 3;) {
    spent += samples.emplace_back(timeOneRun());
  }
  std::ranges::sort(samples);
  timing.runs = std::ssize(samples);
  timing.medianSeconds = samples[samples.size() / 2];
  timing.leastSeconds = samples.front();

  // In runs of their own, since timing each step slows a run.
  const std::int64_t timedRuns = std::clamp<std::int64_t>(timing.runs / 4, 1, 100);
  Tally operators;
  Tally nodes;
  for (std::int64_t k = 0; k < timedRuns; ++k) {
    const Results results = runOnce(model, feeds, request, NDOPS_TIME_NODES);
    for (const ndops_node_time& step : std::span(results->times, results->time_count)) {
      operators.add("", step.onnx_operator, step);
      nodes.add(step.node, step.onnx_operator, step);
    }
  }
  timing.operators = operators.shares(timedRuns);
  timing.nodes = nodes.shares(timedRuns);

  if (isQuantised(request)) {
    timing.outputs = outputsOf(runOnce(model, feeds, request));
    addDeviations(timing.outputs, std::move(model), feeds, request);
  }
  return timing;
}

}  // namespace ndops::cli
