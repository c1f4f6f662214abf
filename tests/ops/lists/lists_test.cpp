#include <variant>

#include "harness/op_test.h"
#include "harness/strings.h"
#include "ndops/variable_space.h"

namespace sd::test {
namespace {

/// Runs ops as the nodes of one VariableSpace.
class Nodes {
 public:
  /// An array, or output 0 of the node with this id.
  using Input = std::variant<NDArray, int>;
  using Inputs = std::vector<Input>;
  using Ints = std::vector<LongType>;

  /// Gives the new node's id.
  int add(const char* op, const Inputs& inputs = {}, const Ints& ints = {}) {
    Context block(++lastNode_, &space_);
    for (const Input& input : inputs) {
      const auto* array = std::get_if<NDArray>(&input);
      if (array != nullptr) space_.putVariable(--lastInput_, new NDArray(*array));
      block.pickInput(array != nullptr ? lastInput_ : std::get<int>(input));
    }
    block.setIArguments(ints);
    execute(op, block);
    return lastNode_;
  }

  NDArray arrayOf(int node, int output = 0) const {
    return space_.getVariable(node, output)->getNDArray()->view();
  }

  NDArray result(const char* op, const Inputs& inputs, const Ints& ints = {}) {
    return arrayOf(add(op, inputs, ints));
  }

  /// The message, or nothing if the op succeeds.
  std::string refusal(const char* op, const Inputs& inputs, const Ints& ints = {}) {
    try {
      add(op, inputs, ints);
    } catch (const Error& error) {
      return error.what();
    }
    return "";
  }

  int listOf(const Arrays& entries) {
    const int list = add("create_list");
    for (LongType k = 0; k < std::ssize(entries); ++k) add("write_list", {list, entries[k]}, {k});
    return list;
  }

  NDArray entry(int list, LongType index) { return result("read_list", {list}, {index}); }
  int sizeOf(int list) { return result("size_list", {list}).e<int>(0); }

 private:
  VariableSpace space_;
  int lastNode_ = 0;
  int lastInput_ = 0;
};

TEST(create_list, GivesAnEmptyListAndItsFirstTick) {
  Nodes nodes;
  const int list = nodes.add("create_list", {i32.scalar(5)});
  EXPECT_EQ(nodes.sizeOf(list), 0);
  EXPECT_TRUE(isEqual(nodes.arrayOf(list, 1), i32.scalar(0)));
}

TEST(create_list, NeedsAVariableSpace) {
  EXPECT_TRUE(refuses("create_list", {}, "VariableSpace"));
}

TEST(write_list, TakesAnyIndexAndReplacesEntries) {
  Nodes nodes;
  const int list = nodes.add("create_list");
  EXPECT_TRUE(isEqual(nodes.result("write_list", {list, f32({1, 2})}, {-7}), i32.scalar(1)));
  EXPECT_TRUE(isEqual(nodes.result("write_list", {list, i32({0}), f32({3, 4}), i64.scalar(-7)}),
                      i32.scalar(2)));
  EXPECT_TRUE(isEqual(nodes.entry(list, -7), f32({3, 4})));
  EXPECT_EQ(nodes.sizeOf(list), 1);
}

TEST(write_list, LeavesTheListAloneWhenItRefuses) {
  Nodes nodes;
  const int list = nodes.listOf({f32({1, 2}), f32.zeros({5, 2})});
  EXPECT_EQ(nodes.refusal("write_list", {list, f64({1, 2})}, {0}),
            "write_list: a list of float32 cannot take an array of float64");
  EXPECT_EQ(nodes.refusal("write_list", {list, f32({1})}, {2}),
            "write_list: a list of elements of shape [2] cannot take an array of shape [1]");
  EXPECT_EQ(nodes.refusal("write_list", {list, f32({1, 2})}, {1LL << 32}),
            "write_list: a list's index must fit in 32 bits, got 4294967296");
  EXPECT_EQ(nodes.sizeOf(list), 2);
  EXPECT_TRUE(isEqual(nodes.entry(list, 0), f32({1, 2})));
}

TEST(read_list, GivesACopyAndPrefersTheArgument) {
  Nodes nodes;
  const int list = nodes.listOf({f32({1}), f32({2})});
  nodes.entry(list, 1).assign(9);
  EXPECT_TRUE(isEqual(nodes.result("read_list", {list, i32.scalar(1)}), f32({2})));
  EXPECT_TRUE(isEqual(nodes.result("read_list", {list, i32.scalar(1)}, {0}), f32({1})));
  EXPECT_EQ(nodes.refusal("read_list", {list}, {-1}),
            "read_list: entry -1 of the list was never written");
}

TEST(read_list, GivesStringsBack) {
  Nodes nodes;
  EXPECT_TRUE(isEqual(nodes.entry(nodes.listOf({utf8({"a", "bc"})}), 0), utf8({"a", "bc"})));
}

TEST(size_list, CountsWrittenIndices) {
  Nodes nodes;
  const int list = nodes.listOf({f32({1})});
  nodes.add("write_list", {list, f32({1})}, {100});
  EXPECT_TRUE(isEqual(nodes.result("size_list", {list}), i32.scalar(2)));
  EXPECT_EQ(nodes.refusal("size_list", {f32({1})}),
            "size_list: the variable of input 0 holds no list");
}

TEST(delete_list, RemovesTheLastOrAChosenEntryWithoutRenumbering) {
  Nodes nodes;
  const int list = nodes.listOf({f32({1}), f32({2}), f32({3})});
  EXPECT_TRUE(isEqual(nodes.result("delete_list", {list}), f32({3})));
  EXPECT_TRUE(isEqual(nodes.result("delete_list", {list, i32.scalar(0)}), f32({1})));
  EXPECT_TRUE(isEqual(nodes.entry(list, 1), f32({2})));
  EXPECT_EQ(nodes.refusal("delete_list", {list, i32.scalar(0)}),
            "delete_list: entry 0 of the list was never written");
}

TEST(clone_list, IsIndependentAndKeepsTheRules) {
  Nodes nodes;
  const int list = nodes.listOf({f32({1})});
  const int clone = nodes.add("clone_list", {list});
  EXPECT_NE(nodes.refusal("write_list", {clone, i32({1})}, {1}), "");
  EXPECT_TRUE(isEqual(nodes.result("write_list", {clone, f32({2})}, {1}), i32.scalar(0)));
  EXPECT_TRUE(isEqual(nodes.result("stack_list", {clone}), f32({2, 1}, {1, 2})));
  EXPECT_EQ(nodes.sizeOf(list), 1);
}

TEST(stack_list, JoinsScalarsAndEmptyEntriesToo) {
  Nodes nodes;
  const auto stacked = [&](const Arrays& entries) {
    return nodes.result("stack_list", {nodes.listOf(entries)});
  };
  EXPECT_TRUE(isEqual(stacked({f32({1, 2}), f32({1, 2}, {3, 4})}), f32.counting({2, 2}, 1)));
  EXPECT_TRUE(isEqual(stacked({i8.scalar(4), i8.scalar(5)}), i8({4, 5})));
  EXPECT_TRUE(isEqual(stacked({f32.zeros({0, 3})}), f32.zeros({1, 0, 3})));
  EXPECT_TRUE(isEqual(stacked({NDArray()}), f32.zeros({0})));
  EXPECT_TRUE(isEqual(stacked({NDArray(), NDArray()}), f32.zeros({2, 0})));
}

TEST(stack_list, RefusesAnEmptyListAGapAndUnlikeEntries) {
  Nodes nodes;
  const int list = nodes.add("create_list");
  EXPECT_EQ(nodes.refusal("stack_list", {list}), "stack_list: the list is empty");

  nodes.add("write_list", {list, f32({1})}, {0});
  nodes.add("write_list", {list, f32({1})}, {2});
  EXPECT_EQ(nodes.refusal("stack_list", {list}),
            "stack_list: entry 1 of the list was never written");

  nodes.add("write_list", {list, f32.zeros({2, 1})}, {1});
  EXPECT_EQ(nodes.refusal("stack_list", {list}),
            "stack_list: entries of the shapes [1] and [2, 1] cannot be joined");
}

TEST(gather_list, TakesAsManyIndicesAsThereAreEntries) {
  Nodes nodes;
  const int list = nodes.listOf({f32({1}), f32({2}), f32({3})});
  EXPECT_TRUE(isEqual(nodes.result("gather_list", {list, i32({2, 0, 2})}), f32({3, 1}, {3, 1, 3})));
  EXPECT_EQ(nodes.refusal("gather_list", {list, i32({0})}),
            "gather_list: a list of 3 entries takes as many indices, got 1");
  EXPECT_EQ(nodes.refusal("gather_list", {list, i32({0, 1, 3})}),
            "gather_list: entry 3 of the list was never written");
}

TEST(pick_list, JoinsAlongTheAxisThatWasUnstacked) {
  Nodes nodes;
  const int list = nodes.add("unstack_list", {f32.counting({2, 3})}, {-1});
  EXPECT_TRUE(isEqual(nodes.result("pick_list", {list}, {2, 0}), f32({2, 2}, {2, 0, 5, 3})));
  EXPECT_TRUE(isEqual(nodes.result("pick_list", {list, i32({1})}), f32({2, 1}, {1, 4})));
  EXPECT_EQ(nodes.refusal("pick_list", {list}, {-1}),
            "pick_list: index -1 is out of range for a list of 3 entries");
}

TEST(unstack_list, CutsAVectorIntoScalarsAndKeepsOtherEntries) {
  Nodes nodes;
  const int list = nodes.listOf({f32.scalar(7), f32.scalar(8), f32.scalar(9)});
  nodes.add("unstack_list", {list, f32({1, 2})}, {0});
  EXPECT_NE(nodes.refusal("unstack_list", {list, i32({5, 6})}, {0}), "");
  EXPECT_TRUE(isEqual(nodes.result("stack_list", {list}), f32({1, 2, 9})));
}

TEST(scatter_list, WritesRowsAtTheirIndicesOrNothing) {
  Nodes nodes;
  const int list = nodes.add("scatter_list", {i32({1, 0}), f32.counting({2, 2})});
  EXPECT_EQ(nodes.refusal("scatter_list", {list, i32({0, 2}), f32.zeros({2, 2})}),
            "scatter_list: an index must be below 2, got 2");
  EXPECT_TRUE(isEqual(nodes.result("stack_list", {list}), f32({2, 2}, {2, 3, 0, 1})));

  nodes.add("scatter_list", {list, i32({0}), f32({1, 2}, {8, 9})});
  EXPECT_TRUE(isEqual(nodes.entry(list, 0), f32({8, 9})));
}

TEST(split_list, CutsPiecesOfWhichASingleRowLosesItsAxis) {
  Nodes nodes;
  const int list = nodes.add("split_list", {f32.counting({4, 2}), i32({2, 1})});
  EXPECT_TRUE(isEqual(nodes.entry(list, 0), f32.counting({2, 2})));
  EXPECT_TRUE(isEqual(nodes.entry(list, 1), f32({4, 5})));

  EXPECT_EQ(nodes.refusal("split_list", {list, f32.zeros({4, 2}), i32({2, 3})}),
            "split_list: sizes add up to more than the 4 rows");
  EXPECT_EQ(nodes.refusal("split_list", {list, f32.zeros({4, 2}), i32({0})}),
            "split_list: sizes must be positive, got 0");
  EXPECT_TRUE(isEqual(nodes.entry(list, 0), f32.counting({2, 2})));
}

TEST(expose, PassesAListOnByReferenceBesideArrays) {
  Nodes nodes;
  const int list = nodes.add("create_list");
  const int exposed = nodes.add("expose", {list, f32({1, 2})});
  EXPECT_TRUE(isEqual(nodes.arrayOf(exposed, 1), f32({1, 2})));

  nodes.add("write_list", {exposed, f32({3})}, {0});
  EXPECT_TRUE(isEqual(nodes.entry(list, 0), f32({3})));
}

}  // namespace
}  // namespace sd::test
