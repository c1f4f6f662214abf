// A plugin stays for good, so each test has a process of its own.
#include <dlfcn.h>

#include <atomic>
#include <thread>

#include "c_api/handles.h"
#include "graph/graph_test.h"
#include "harness/child_process.h"
#include "libnd4j/handles.h"
#include "ndops/op_registrator.h"

extern "C" const char* getAllCustomOps();

namespace sd::test {
namespace {

using testing::HasSubstr;
using Plugins = GraphTest;

bool isRegistered(const char* name) {
  return ops::OpRegistrator::getInstance().getOperation(name) != nullptr;
}

float seluOfZero() {
  return run("selu", {.inputs = {f32({0})}}).e<float>(0);
}

TEST_F(Plugins, RegisterOnAPlainDlopenAndOutliveDlclose) {
  inChildProcess([] {
    EXPECT_THAT(getAllCustomOps(), Not(HasSubstr(";halve:")));
    void* plugin = dlopen(NDOPS_PLAIN_PLUGIN, RTLD_NOW);
    ASSERT_NE(plugin, nullptr) << dlerror();
    dlclose(plugin);

    EXPECT_THAT(getAllCustomOps(), HasSubstr(";halve:"));
    EXPECT_TRUE(isEqual(run("Halve", {.inputs = {f32({3})}}), f32({1.5})));
  });
}

TEST_F(Plugins, DeclareTheirGradients) {
  inChildProcess([&] {
    ops::loadPlugin(NDOPS_PLAIN_PLUGIN);
    add({{"half", "halve", {"x"}}, {"y", "cube", {"half"}}});
    graph.addGradients({{"y"}}, {{"dx", "x"}});
    set("x", f32({4}));

    EXPECT_TRUE(isEqual(evaluate("dx"), f32({6})));
  });
}

TEST_F(Plugins, WithoutDescriptionsHaveTheirGradientsInLibnd4jsOrder) {
  inChildProcess([&] {
    ops::loadPlugin(NDOPS_PLAIN_PLUGIN);
    add({{"part", "quarter", {"x"}}, {"y", "cube", {"part"}}});
    graph.addGradients({{"y"}}, {{"dx", "x"}});
    set("x", f32({8}));

    EXPECT_TRUE(isEqual(evaluate("dx"), f32({3})));
    EXPECT_TRUE(
        isEqual(run("quarter_bp", {.inputs = {f32({5, 7}), f32.scalar(2)}}), f32({0.5, 0.5})));
  });
}

TEST_F(Plugins, TakeOverANameOnlyOnRequest) {
  inChildProcess([] {
    EXPECT_THAT(messageOf(ndops_load_plugin(NDOPS_RIVAL_PLUGIN, 0)), HasSubstr("'selu' is taken"));
    EXPECT_FALSE(isRegistered("halve"));
    EXPECT_EQ(seluOfZero(), 0);

    EXPECT_EQ(messageOf(ndops_load_plugin(NDOPS_RIVAL_PLUGIN, NDOPS_TAKE_OVER)), "");
    EXPECT_TRUE(isRegistered("halve"));
    EXPECT_EQ(seluOfZero(), 42);
  });
}

TEST_F(Plugins, ReportATakenNameAfterAPlainDlopen) {
  inChildProcess([] {
    ASSERT_NE(dlopen(NDOPS_RIVAL_PLUGIN, RTLD_NOW), nullptr);
    EXPECT_THAT(takeError(), HasSubstr("'selu' is taken"));
    EXPECT_EQ(seluOfZero(), 0);
  });
}

TEST_F(Plugins, OfAnotherAbiAreRefused) {
  inChildProcess([] {
    EXPECT_THAT(messageOf(ndops_load_plugin(NDOPS_FOREIGN_PLUGIN, 0)), HasSubstr("plugin ABI 999"));
    EXPECT_FALSE(isRegistered("halve"));
  });
}

TEST_F(Plugins, ThatAreMissingAreNamed) {
  EXPECT_THAT(messageOf(ndops_load_plugin("no_such_plugin.so", 0)),
              HasSubstr("'no_such_plugin.so'"));
}

TEST_F(Plugins, CannotThrowThroughTheCApi) {
  inChildProcess([] {
    ops::loadPlugin(NDOPS_PLAIN_PLUGIN);
    const std::int64_t shape[] = {1, 1};
    ndops_array* matrix = nullptr;
    ndops_call* call = nullptr;
    ASSERT_EQ(messageOf(ndops_array_new(NDOPS_FLOAT32, 2, shape, &matrix)), "");
    ASSERT_EQ(messageOf(ndops_call_new("halve", &call)), "");

    ndops_arguments arguments = {};
    arguments.inputs = &matrix;
    arguments.input_count = 1;
    EXPECT_EQ(ndops_error_kind_of(ndops_call_run(call, &arguments)), NDOPS_FAILURE);
  });
}

TEST_F(Plugins, LoadWhileEightThreadsCallOps) {
  inChildProcess([] {
    std::atomic<int> started = 0;
    std::vector<std::jthread> callers;
    for (int k = 0; k < 8; ++k) {
      callers.emplace_back([&] {
        ++started;
        while (seluOfZero() == 0) EXPECT_THAT(getAllCustomOps(), HasSubstr("selu"));
        EXPECT_EQ(seluOfZero(), 42);
      });
    }

    while (started < 8) std::this_thread::yield();
    ops::loadPlugin(NDOPS_RIVAL_PLUGIN, /*takeOver=*/true);
  });
}

}  // namespace
}  // namespace sd::test
