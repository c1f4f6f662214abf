#include <cstring>

#include "c_api/handles.h"
#include "src/c_api/dlpack_versioned.h"

namespace sd::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Another library's tensor of the floats 1, -2 and 3, which counts the calls of its deleter.
struct Foreign {
  explicit Foreign(std::uint64_t flags = 0, std::uint64_t byteOffset = 0) {
    const float values[] = {1, -2, 3};
    std::memcpy(memory + byteOffset, values, sizeof values);

    tensor.version = {1, 1};
    tensor.manager_ctx = this;
    tensor.deleter = [](auto* self) { ++static_cast<Foreign*>(self->manager_ctx)->deletions; };
    tensor.flags = flags;
    tensor.dl_tensor = {memory, {kDLCPU, 0}, 1, {kDLFloat, 32, 1}, &length, nullptr, byteOffset};
  }

  ArrayHandle imported() {
    ndops_array* array = nullptr;
    EXPECT_EQ(messageOf(ndops_array_from_dlpack_versioned(&tensor, &array)), "");
    return ArrayHandle(array);
  }

  alignas(float) char memory[16] = {};
  std::int64_t length = 3;
  int deletions = 0;
  DLManagedTensorVersioned tensor = {};
};

std::string runInto(const char* op, ndops_array* input, ndops_array* output) {
  const double threshold = 1;
  ndops_arguments arguments = {};
  arguments.inputs = &input;
  arguments.outputs = &output;
  arguments.floats = &threshold;
  arguments.input_count = arguments.output_count = arguments.float_count = 1;
  return messageOf(ndops_call_run(callOf(op).get(), &arguments));
}

TEST(DLPack, AVersionedTensorIsSharedUntilTheArrayIsFreed) {
  Foreign foreign;
  ArrayHandle x = foreign.imported();
  EXPECT_EQ(ndops_array_data(x.get()), foreign.memory);
  EXPECT_EQ(runInto("cube", x.get(), x.get()), "");
  EXPECT_THAT(floatsOf(x), ElementsAre(1, -8, 27));

  DLManagedTensorVersioned* exported = nullptr;
  ASSERT_EQ(messageOf(ndops_array_to_dlpack_versioned(x.get(), &exported)), "");
  EXPECT_EQ(exported->version.major, 1);
  EXPECT_EQ(exported->flags, 0);
  EXPECT_EQ(exported->dl_tensor.data, foreign.memory);

  x.reset();
  EXPECT_EQ(foreign.deletions, 0);
  exported->deleter(exported);
  EXPECT_EQ(foreign.deletions, 1);
}

TEST(DLPack, AnotherMajorVersionStaysWithTheCaller) {
  Foreign foreign;
  foreign.tensor.version = {2, 0};
  ndops_array* array = nullptr;
  EXPECT_THAT(messageOf(ndops_array_from_dlpack_versioned(&foreign.tensor, &array)),
              HasSubstr("DLPack 2.0"));
  EXPECT_EQ(foreign.deletions, 0);
}

TEST(DLPack, AReadOnlyTensorIsReadAndNeverWritten) {
  Foreign foreign(DLPACK_FLAG_BITMASK_READ_ONLY);
  const ArrayHandle x = foreign.imported();
  std::vector<float> cubes(3);

  EXPECT_EQ(runInto("cube", x.get(), wrap(cubes).get()), "");
  EXPECT_THAT(cubes, ElementsAre(1, -8, 27));
  EXPECT_THAT(runInto("cube", x.get(), x.get()), HasSubstr("output 0 cannot be written"));
  EXPECT_THAT(runInto("encode_bitmap", x.get(), nullptr), HasSubstr("input 0 cannot be changed"));
  EXPECT_THAT(floatsOf(x), ElementsAre(1, -2, 3));

  DLManagedTensor* unversioned = nullptr;
  EXPECT_THAT(messageOf(ndops_array_to_dlpack(x.get(), &unversioned)), HasSubstr("read-only"));
  DLManagedTensorVersioned* exported = nullptr;
  ASSERT_EQ(messageOf(ndops_array_to_dlpack_versioned(x.get(), &exported)), "");
  EXPECT_EQ(exported->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
  exported->deleter(exported);
}

TEST(DLPack, AGraphChangesACopyOfAReadOnlyTensor) {
  Foreign foreign(DLPACK_FLAG_BITMASK_READ_ONLY);
  const ArrayHandle x = foreign.imported();
  ndops_graph* graph = nullptr;
  ndops_variables* variables = nullptr;
  ASSERT_EQ(messageOf(ndops_graph_new(&graph)), "");
  ASSERT_EQ(messageOf(ndops_variables_new(&variables)), "");

  const char* input = "x";
  const double threshold = 1;
  ndops_node node = {};
  node.name = "residual";
  node.op = "encode_bitmap";
  node.inputs = &input;
  node.floats = &threshold;
  node.input_count = node.float_count = 1;
  EXPECT_EQ(messageOf(ndops_graph_add_node(graph, &node)), "");
  EXPECT_EQ(messageOf(ndops_variables_set(variables, input, x.get())), "");
  EXPECT_EQ(messageOf(ndops_graph_run(graph, variables, &node.name, 1)), "");

  ndops_array* residual = nullptr;
  EXPECT_EQ(messageOf(ndops_variables_get(variables, node.name, &residual)), "");
  EXPECT_THAT(floatsOf(ArrayHandle(residual)), ElementsAre(0, -1, 2));
  EXPECT_THAT(floatsOf(x), ElementsAre(1, -2, 3));
  ndops_variables_free(variables);
  ndops_graph_free(graph);
}

TEST(DLPack, AMisalignedTensorIsCopied) {
  Foreign foreign(0, 1);
  const ArrayHandle x = foreign.imported();
  EXPECT_EQ(foreign.deletions, 1);
  EXPECT_THAT(floatsOf(x), ElementsAre(1, -2, 3));
  EXPECT_TRUE(ndops_array_is_read_only(x.get()));
  EXPECT_THAT(runInto("cube", x.get(), x.get()), HasSubstr("misaligned"));
}

TEST(DLPack, AMisalignedTensorMayHaveNegativeStrides) {
  Foreign foreign(0, 1);
  std::int64_t stride = -2;
  foreign.length = 2;
  foreign.tensor.dl_tensor.strides = &stride;
  foreign.tensor.dl_tensor.byte_offset += 2 * sizeof(float);

  std::vector<float> cubes(2);
  EXPECT_EQ(runInto("cube", foreign.imported().get(), wrap(cubes).get()), "");
  EXPECT_THAT(cubes, ElementsAre(27, 1));
}

}  // namespace
}  // namespace sd::test
