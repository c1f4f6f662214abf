#include "c_api/handles.h"

namespace sd::test {
namespace {

using testing::HasSubstr;

std::string messageOfLoadingWith(std::vector<const char*> options) {
  options.push_back(nullptr);
  ndops_model* model = nullptr;
  return messageOf(ndops_model_load_with("none.onnx", options.data(), &model));
}

TEST(CApiModels, CheckTheirOptionsBeforeTheFile) {
  EXPECT_THAT(messageOfLoadingWith({}), HasSubstr("cannot load 'none.onnx'"));
  EXPECT_THAT(messageOfLoadingWith({"quantize", "int4"}), HasSubstr("cannot load 'none.onnx'"));
  EXPECT_THAT(messageOfLoadingWith({"quantize", "INT4"}), HasSubstr("got 'INT4'"));
  EXPECT_THAT(messageOfLoadingWith({"quantize"}), HasSubstr("has no value"));
  EXPECT_THAT(messageOfLoadingWith({"quantize", "none", "speed", "1"}),
              HasSubstr("no option 'speed'"));
}

}  // namespace
}  // namespace sd::test
