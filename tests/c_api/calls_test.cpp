#include <dlpack/dlpack.h>

#include "c_api/handles.h"
#include "harness/allocations.h"

namespace sd::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

ArrayHandle outputOf(const CallHandle& call) {
  ndops_array* output = nullptr;
  EXPECT_EQ(messageOf(ndops_call_output(call.get(), 0, &output)), "");
  return ArrayHandle(output);
}

std::string runOn(const CallHandle& call, ndops_array* input, ndops_array* output = nullptr) {
  ndops_arguments arguments = {};
  arguments.inputs = &input;
  arguments.input_count = 1;
  arguments.outputs = &output;
  arguments.output_count = 1;
  return messageOf(ndops_call_run(call.get(), &arguments));
}

TEST(CApi, AllocatedOutputsOutliveLaterRunsAndTheCall) {
  std::vector<float> values = {1, 2};
  const ArrayHandle x = wrap(values);
  CallHandle call = callOf("cube");

  ASSERT_EQ(runOn(call, x.get()), "");
  const ArrayHandle first = outputOf(call);
  values[0] = 3;
  ASSERT_EQ(runOn(call, x.get()), "");
  const ArrayHandle second = outputOf(call);
  call.reset();

  EXPECT_THAT(floatsOf(first), ElementsAre(1, 8));
  EXPECT_THAT(floatsOf(second), ElementsAre(27, 8));
}

TEST(CApi, WritesIntoTheCallersMemoryWithoutAllocating) {
  std::vector<float> values = {2, -1};
  const ArrayHandle x = wrap(values);
  const CallHandle call = callOf("cube");
  ASSERT_EQ(runOn(call, x.get(), x.get()), "");

  const std::size_t before = allocationCount();
  runOn(call, x.get(), x.get());
  EXPECT_EQ(allocationCount(), before);
  EXPECT_THAT(values, ElementsAre(512, -1));
}

TEST(CApi, TakesNegativeStrides) {
  std::vector<float> values = {1, 2, 3};
  const std::int64_t length = 3;
  const std::int64_t stride = -1;
  ndops_array* reversed = nullptr;
  ASSERT_EQ(messageOf(ndops_array_wrap(&values[2], NDOPS_FLOAT32, 1, &length, &stride, &reversed)),
            "");
  const ArrayHandle owner(reversed);

  const CallHandle call = callOf("cube");
  ASSERT_EQ(runOn(call, reversed), "");
  EXPECT_THAT(floatsOf(outputOf(call)), ElementsAre(27, 8, 1));
}

TEST(CApi, ReturnsErrorsAndGoesOn) {
  ndops_call* none = nullptr;
  EXPECT_EQ(messageOf(ndops_call_new("%s%n", &none)), "there is no op named '%s%n'");
  EXPECT_THAT(messageOf(ndops_call_new(nullptr, &none)), HasSubstr("op_name"));
  EXPECT_THAT(messageOf(ndops_call_run(nullptr, nullptr)), HasSubstr("null"));

  std::vector<float> two = {1, 2};
  std::vector<float> three = {7, 7, 7};
  const CallHandle call = callOf("cube");
  EXPECT_THAT(runOn(call, nullptr), HasSubstr("input 0 is null"));
  EXPECT_THAT(runOn(call, wrap(two).get(), wrap(three).get()), HasSubstr("must have shape [2]"));
  EXPECT_EQ(ndops_call_output_count(call.get()), 0);
  EXPECT_THAT(three, ElementsAre(7, 7, 7));
  EXPECT_EQ(runOn(call, wrap(two).get()), "");
}

TEST(CApi, RefusesArraysThatCannotExist) {
  const std::vector<std::int64_t> ones(NDOPS_MAX_RANK + 1, 1);
  const std::int64_t huge = std::int64_t{1} << 58;
  ndops_array* array = nullptr;

  EXPECT_THAT(messageOf(ndops_array_new(NDOPS_INT8, NDOPS_MAX_RANK + 1, ones.data(), &array)),
              HasSubstr("32"));
  EXPECT_THAT(messageOf(ndops_array_new(4, 1, ones.data(), &array)), HasSubstr("dtype"));

  ndops_error* error = ndops_array_new(NDOPS_INT8, 1, &huge, &array);
  EXPECT_EQ(ndops_error_kind_of(error), NDOPS_OUT_OF_MEMORY);
  ndops_error_free(error);
  EXPECT_EQ(array, nullptr);
}

TEST(CApi, PromotesMixedKindsOnlyWhenAsked) {
  std::int8_t three = 3;
  std::vector<float> half = {0.5};
  ndops_array* integer = nullptr;
  ASSERT_EQ(messageOf(ndops_array_wrap(&three, NDOPS_INT8, 0, nullptr, nullptr, &integer)), "");
  const ArrayHandle operands[] = {ArrayHandle(integer), wrap(half)};

  ndops_array* const inputs[] = {operands[0].get(), operands[1].get()};
  ndops_arguments arguments = {};
  arguments.inputs = inputs;
  arguments.input_count = 2;
  const CallHandle call = callOf("multiply");
  ASSERT_EQ(messageOf(ndops_call_run(call.get(), &arguments)), "");
  EXPECT_EQ(ndops_array_dtype(outputOf(call).get()), NDOPS_INT8);

  ASSERT_EQ(messageOf(ndops_call_promote(call.get(), true)), "");
  ASSERT_EQ(messageOf(ndops_call_run(call.get(), &arguments)), "");
  ASSERT_EQ(ndops_array_dtype(outputOf(call).get()), NDOPS_FLOAT32);
  EXPECT_THAT(floatsOf(outputOf(call)), ElementsAre(1.5));
}

TEST(CApi, SharesMemoryThroughDLPack) {
  const std::int64_t length = 2;
  ndops_array* original = nullptr;
  ASSERT_EQ(messageOf(ndops_array_new(NDOPS_FLOAT32, 1, &length, &original)), "");
  static_cast<float*>(ndops_array_data(original))[1] = 5;

  DLManagedTensor* tensor = nullptr;
  ASSERT_EQ(messageOf(ndops_array_to_dlpack(original, &tensor)), "");
  ndops_array_free(original);
  EXPECT_EQ(tensor->dl_tensor.dtype.bits, 32);

  ndops_array* imported = nullptr;
  ASSERT_EQ(messageOf(ndops_array_from_dlpack(tensor, &imported)), "");
  EXPECT_EQ(ndops_array_data(imported), tensor->dl_tensor.data);
  EXPECT_THAT(floatsOf(ArrayHandle(imported)), ElementsAre(0, 5));
}

TEST(CApi, DescribesOpsAndFindsThemByForeignName) {
  const char* name = nullptr;
  ASSERT_EQ(messageOf(ndops_op_find(NDOPS_TENSORFLOW, "HardTanh", &name)), "");
  EXPECT_STREQ(name, "hardtanh");
  EXPECT_THAT(messageOf(ndops_op_find(NDOPS_ONNX, "selu", &name)), HasSubstr("no op has"));

  ndops_op_info* info = nullptr;
  ASSERT_EQ(messageOf(ndops_op_describe("selu", &info)), "");
  EXPECT_STREQ(info->gradient, "selu_bp");
  EXPECT_STREQ(info->onnx_names[0], "Selu");
  EXPECT_STREQ(info->parameters[0]->name, "x");
  EXPECT_STREQ(info->family, "activations");
  EXPECT_THAT(std::vector(info->parameters[0]->dtypes, info->parameters[0]->dtypes + 5),
              ElementsAre(NDOPS_FLOAT16, NDOPS_BFLOAT16, NDOPS_FLOAT32, NDOPS_FLOAT64, 0));
  EXPECT_FALSE(info->parameters[0]->is_changed);
  ndops_op_info_free(info);
}

TEST(CApi, NamesDtypesAndLibraries) {
  EXPECT_STREQ(ndops_dtype_name(NDOPS_BFLOAT16), "bfloat16");
  EXPECT_EQ(ndops_dtype_size(NDOPS_BFLOAT16), 2);
  EXPECT_EQ(ndops_dtype_name(2), nullptr);
  EXPECT_EQ(ndops_dtype_size(NDOPS_UTF8), 0);
  EXPECT_THAT(ndops_blas_info(), HasSubstr("LAPACK 3."));
}

TEST(CApi, TracesCallsOnlyWhenAsked) {
  std::vector<float> values = {1};
  const auto logOfACall = [&] {
    testing::internal::CaptureStderr();
    runOn(callOf("cube"), wrap(values).get());
    return testing::internal::GetCapturedStderr();
  };

  ASSERT_EQ(messageOf(ndops_set_log_level("trace")), "");
  EXPECT_THAT(logOfACall(), HasSubstr("cube"));
  ASSERT_EQ(messageOf(ndops_set_log_level("off")), "");
  EXPECT_EQ(logOfACall(), "");
  EXPECT_THAT(messageOf(ndops_set_log_level("loud")), HasSubstr("not a log level"));
}

}  // namespace
}  // namespace sd::test
