#include "c_api/handles.h"

namespace sd::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(CApiGraphs, RunAndDifferentiate) {
  ndops_graph* graph = nullptr;
  ndops_variables* variables = nullptr;
  ASSERT_EQ(messageOf(ndops_graph_new(&graph)), "");
  ASSERT_EQ(messageOf(ndops_variables_new(&variables)), "");

  const char* x = "x";
  const char* slope = "slope";
  ndops_node node = {};
  node.name = "y";
  node.op = "cube";
  node.inputs = &x;
  node.input_count = 1;
  EXPECT_EQ(messageOf(ndops_graph_add_node(graph, &node)), "");
  EXPECT_EQ(messageOf(ndops_graph_add_gradients(graph, "y", nullptr, &x, &slope, 1)), "");
  EXPECT_THAT(messageOf(ndops_graph_check(graph, variables)), HasSubstr("the input 'x'"));

  std::vector<float> values = {1, 2};
  EXPECT_EQ(messageOf(ndops_variables_set(variables, "x", wrap(values).get())), "");
  EXPECT_FALSE(ndops_variables_has(variables, "slope"));
  EXPECT_EQ(messageOf(ndops_graph_run(graph, variables, &slope, 1)), "");

  ndops_array* result = nullptr;
  EXPECT_THAT(messageOf(ndops_variables_get(variables, "y", &result)), HasSubstr("'y'"));
  ASSERT_EQ(messageOf(ndops_variables_get(variables, "slope", &result)), "");
  ndops_graph_free(graph);
  ndops_variables_free(variables);
  EXPECT_THAT(floatsOf(ArrayHandle(result)), ElementsAre(3, 12));
}

}  // namespace
}  // namespace sd::test
