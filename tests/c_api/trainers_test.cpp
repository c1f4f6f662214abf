#include <unistd.h>

#include <filesystem>

#include "c_api/handles.h"

namespace sd::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using GraphHandle = std::unique_ptr<ndops_graph, Freer<ndops_graph, ndops_graph_free>>;
using TrainerHandle = std::unique_ptr<ndops_trainer, Freer<ndops_trainer, ndops_trainer_free>>;
using VariablesHandle =
    std::unique_ptr<ndops_variables, Freer<ndops_variables, ndops_variables_free>>;

/// The loss is the square of the weight w, which starts as {2, 4}.
GraphHandle squareGraph() {
  ndops_graph* graph = nullptr;
  EXPECT_EQ(messageOf(ndops_graph_new(&graph)), "");

  const char* w = "w";
  ndops_node node = {};
  node.name = "loss";
  node.op = "square";
  node.inputs = &w;
  node.input_count = 1;
  std::vector<float> start = {2, 4};
  EXPECT_EQ(messageOf(ndops_graph_add_node(graph, &node)), "");
  EXPECT_EQ(messageOf(ndops_graph_set_weight(graph, w, wrap(start).get())), "");
  return GraphHandle(graph);
}

TrainerHandle sgdOn(const GraphHandle& graph) {
  ndops_trainer* trainer = nullptr;
  EXPECT_EQ(messageOf(ndops_trainer_new(graph.get(), "loss", "sgd", nullptr, 0, &trainer)), "");
  return TrainerHandle(trainer);
}

double lossOfStep(const TrainerHandle& trainer) {
  ndops_variables* variables = nullptr;
  EXPECT_EQ(messageOf(ndops_variables_new(&variables)), "");
  const VariablesHandle owner(variables);

  double loss = 0;
  EXPECT_EQ(messageOf(ndops_trainer_step(trainer.get(), variables, nullptr, 0, &loss)), "");
  return loss;
}

std::vector<float> weightOf(const GraphHandle& graph) {
  ndops_array* weight = nullptr;
  EXPECT_EQ(messageOf(ndops_graph_get_weight(graph.get(), "w", &weight)), "");
  return floatsOf(ArrayHandle(weight));
}

TEST(CApiTrainers, StepSaveAndResume) {
  const std::string file = testing::TempDir() + "ndops_trainers_test_" + std::to_string(getpid());
  const GraphHandle graph = squareGraph();
  const TrainerHandle trainer = sgdOn(graph);
  EXPECT_STREQ(ndops_trainer_weights(trainer.get())[0], "w");
  EXPECT_EQ(messageOf(ndops_trainer_set(trainer.get(), "learning_rate", 0.25)), "");
  EXPECT_EQ(lossOfStep(trainer), 20);
  EXPECT_THAT(weightOf(graph), ElementsAre(1, 2));

  const GraphHandle other = squareGraph();
  const TrainerHandle resumed = sgdOn(other);
  EXPECT_EQ(messageOf(ndops_trainer_save(trainer.get(), file.c_str())), "");
  EXPECT_EQ(messageOf(ndops_trainer_load(resumed.get(), file.c_str())), "");
  EXPECT_EQ(lossOfStep(resumed), 5);

  double steps = 0;
  EXPECT_EQ(messageOf(ndops_trainer_get(resumed.get(), "step_count", &steps)), "");
  EXPECT_EQ(steps, 2);

  ndops_graph* loaded = nullptr;
  EXPECT_EQ(messageOf(ndops_graph_save(other.get(), file.c_str(), nullptr, 0, nullptr, 0, 0)), "");
  ASSERT_EQ(messageOf(ndops_graph_load(file.c_str(), &loaded)), "");
  EXPECT_THAT(weightOf(GraphHandle(loaded)), ElementsAre(0.5, 1));
  std::filesystem::remove(file);
}

TEST(CApiTrainers, RefuseMisuse) {
  const GraphHandle graph = squareGraph();
  const TrainerHandle trainer = sgdOn(graph);
  EXPECT_THAT(messageOf(ndops_trainer_set(trainer.get(), "step_count", 1)),
              HasSubstr("no setting"));
  EXPECT_THAT(messageOf(ndops_trainer_get(trainer.get(), "momentum", nullptr)), HasSubstr("null"));
  EXPECT_THAT(messageOf(ndops_trainer_step(trainer.get(), nullptr, nullptr, 0, nullptr)),
              HasSubstr("'variables' is null"));
  EXPECT_THAT(messageOf(ndops_trainer_load(nullptr, "file")), HasSubstr("'trainer' is null"));
  EXPECT_THAT(messageOf(ndops_graph_save(graph.get(), "file", nullptr, 0, nullptr, 0, 3)),
              HasSubstr("flags"));
  EXPECT_EQ(ndops_trainer_weights(nullptr), nullptr);
  EXPECT_FALSE(ndops_graph_has(nullptr, "w"));
}

}  // namespace
}  // namespace sd::test
