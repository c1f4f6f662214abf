#include <string_view>

#include "c_api/graphs.h"
#include "graph/training/optimizers.h"

using namespace sd;
using namespace sd::c_api;

struct ndops_trainer {
  ndops_trainer(ndops_graph& trained, const char* loss, graph::Optimizer optimizer, Names chosen)
      : owner(trained),
        trainer(trained.graph, loss, optimizer, {}, std::move(chosen)),
        weights(trainer.weights()),
        weightList(pointersTo(weights)) {}

  const ndops_graph& owner;
  graph::Trainer trainer;
  Names weights;
  std::vector<const char*> weightList;
};

namespace {

double graph::TrainingSettings::*settingNamed(std::string_view name) {
  std::string known;
  for (const graph::NamedSetting& setting : graph::namedSettings()) {
    if (setting.name == name) return setting.member;
    known.append(known.empty() ? "" : ", ").append(setting.name);
  }
  fail("there is no setting '{}', only {}", name, known);
}

}  // namespace

ndops_error* ndops_trainer_new(ndops_graph* graph, const char* loss, const char* optimizer,
                               const char* const* weights, size_t weight_count,
                               ndops_trainer** trainer) {
  return produce(trainer, "trainer", [&] {
    return new ndops_trainer(checked(graph, "graph"), &checked(loss, "loss"),
                             graph::optimizerNamed(&checked(optimizer, "optimizer")),
                             namesIn<Names>(weights, weight_count, "weights"));
  });
}

void ndops_trainer_free(ndops_trainer* trainer) {
  delete trainer;
}

const char* const* ndops_trainer_weights(const ndops_trainer* trainer) {
  return trainer != nullptr ? trainer->weightList.data() : nullptr;
}

ndops_error* ndops_trainer_set(ndops_trainer* trainer, const char* setting, double value) {
  return guarded([&] {
    graph::TrainingSettings settings = checked(trainer, "trainer").trainer.settings();
    settings.*settingNamed(&checked(setting, "setting")) = value;
    trainer->trainer.setSettings(settings);
  });
}

ndops_error* ndops_trainer_get(const ndops_trainer* trainer, const char* setting, double* value) {
  return guarded([&] {
    const graph::Trainer& source = checked(trainer, "trainer").trainer;
    const std::string_view name = &checked(setting, "setting");
    double& result = checked(value, "value");
    if (name == "step_count") {
      result = static_cast<double>(source.stepCount());
    } else if (name == "gradient_norm") {
      result = source.gradientNorm();
    } else {
      result = source.settings().*settingNamed(name);
    }
  });
}

ndops_error* ndops_trainer_seed(ndops_trainer* trainer, uint64_t seed) {
  return guarded(
      [&] { checked(trainer, "trainer").trainer.randomGenerator() = seededGenerator(seed); });
}

ndops_error* ndops_trainer_step(ndops_trainer* trainer, ndops_variables* variables,
                                const char* const* outputs, size_t output_count, double* loss) {
  return guarded([&] {
    const auto names = namesIn<std::vector<std::string_view>>(outputs, output_count, "outputs");
    ndops_variables& inputs = checked(variables, "variables");
    if (checked(trainer, "trainer").owner.changesInputs) copyReadOnlyArrays(inputs);

    const double before = trainer->trainer.step(inputs.space, names);
    if (loss != nullptr) *loss = before;
  });
}

ndops_error* ndops_trainer_save(const ndops_trainer* trainer, const char* path) {
  return guarded([&] { checked(trainer, "trainer").trainer.save(&checked(path, "path")); });
}

ndops_error* ndops_trainer_load(ndops_trainer* trainer, const char* path) {
  return guarded([&] { checked(trainer, "trainer").trainer.load(&checked(path, "path")); });
}
