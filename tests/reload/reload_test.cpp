// This program is not linked to the library, so a dlclose here drops the last reference to it.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <vector>

#include "ndops/ndops.h"

#define SYMBOL(NAME) reinterpret_cast<decltype(&(NAME))>(dlsym(library, #NAME))

namespace {

void expectAParallelCallToWork(void* library) {
  std::vector<float> values(1 << 18, 2);
  const auto length = static_cast<std::int64_t>(values.size());
  ndops_array* array = nullptr;
  ndops_call* call = nullptr;
  ASSERT_EQ(SYMBOL(ndops_set_thread_count)(3), nullptr);
  ASSERT_EQ(SYMBOL(ndops_array_wrap)(values.data(), NDOPS_FLOAT32, 1, &length, nullptr, &array),
            nullptr);
  ASSERT_EQ(SYMBOL(ndops_call_new)("cube", &call), nullptr);

  ndops_arguments arguments = {};
  arguments.inputs = arguments.outputs = &array;
  arguments.input_count = arguments.output_count = 1;
  EXPECT_EQ(SYMBOL(ndops_call_run)(call, &arguments), nullptr);
  EXPECT_EQ(values.back(), 8);

  SYMBOL(ndops_call_free)(call);
  SYMBOL(ndops_array_free)(array);
}

TEST(Host, MayOpenAndCloseTheLibraryAgainAndAgain) {
  for (int round = 0; round < 20; ++round) {
    void* library = dlopen(NDOPS_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    expectAParallelCallToWork(library);
    ASSERT_EQ(dlclose(library), 0);
  }
}

}  // namespace
