// An op of each kind, written as libnd4j's sources are, and run in each of the ways they run.
#include "array/NDArrayFactory.h"
#include "harness/op_test.h"
#include "helpers/ConstantShapeHelper.h"
#include "helpers/shape.h"
#include "ndops/op_registrator.h"
#include "system/op_boilerplate.h"

namespace sd::ops {
namespace {

template <class T>
void scaleInto(const NDArray& x, double factor, const NDArray& z) {
  for (LongType i = 0; i < x.lengthOf(); ++i) z.p(i, static_cast<T>(x.e<T>(i) * factor));
}

}  // namespace

CONFIGURABLE_OP_IMPL(kind_scale, 1, 1, true, 1, 0) {
  auto* x = INPUT_VARIABLE(0);
  auto* z = OUTPUT_VARIABLE(0);
  REQUIRE_TRUE(T_ARG(0) != 0, 0, "the factor of %d values is %s", int(x->lengthOf()), "zero");

  BUILD_SINGLE_SELECTOR(x->dataType(), scaleInto, (*x, T_ARG(0), *z), SD_NATIVE_FLOAT_TYPES);
  STORE_RESULT(*z);
  return Status::OK;
}
DECLARE_SYN(KindScale, kind_scale);

DECLARE_TYPES(kind_scale) {
  getOpDescriptor()->setAllowedInputTypes({FLOAT32, DOUBLE})->setSameMode(true);
}

OP_IMPL(kind_first_only, 1, 1, false) {
  OUTPUT_NULLIFIED(0)->p(0, INPUT_VARIABLE(0)->e<double>(0));
  return Status::OK;
}
DECLARE_SAME_TYPE(kind_first_only)

CUSTOM_OP_IMPL(kind_repeat, 1, 1, false, 0, 1) {
  OUTPUT_VARIABLE(0)->assign(INPUT_VARIABLE(0)->e<double>(0));
  return Status::OK;
}

DECLARE_SHAPE_FN(kind_repeat) {
  return SHAPELIST(ConstantShapeHelper::getInstance().vectorShapeInfo(INT_ARG(0), DOUBLE));
}

DECLARE_TYPES(kind_repeat) {
  getOpDescriptor()->setAllowedInputTypes(ANY)->setAllowedOutputTypes({ALL_FLOATS});
}

BROADCASTABLE_OP_IMPL(kind_second, 0, 0) {
  auto* z = OUTPUT_VARIABLE(0);
  BROADCAST_CHECK_EMPTY(INPUT_VARIABLE(0), INPUT_VARIABLE(1), z);
  INPUT_VARIABLE(1)->tileToShape(z->dims(), *z);
  return Status::OK;
}
DECLARE_SAME_TYPE(kind_second)

BROADCASTABLE_BOOL_OP_IMPL(kind_second_is_set, 0, 0) {
  auto* z = OUTPUT_VARIABLE(0);
  INPUT_VARIABLE(1)->tileToShape(z->dims(), *z);
  return Status::OK;
}

DECLARE_TYPES(kind_second_is_set) {
  getOpDescriptor()->setAllowedOutputTypes(BOOL);
}

BOOLEAN_OP_IMPL(kind_is_long, 1, true) {
  return INPUT_VARIABLE(0)->lengthOf() > 2 ? Status::EQ_TRUE : Status::EQ_FALSE;
}

DECLARE_TYPES(kind_is_long) {
  getOpDescriptor()->setAllowedOutputTypes(BOOL);
}

REDUCTION_OP_IMPL(kind_count, 1, 1, false, 0, 0) {
  auto* z = OUTPUT_VARIABLE(0);
  z->assign(INPUT_VARIABLE(0)->lengthOf() / z->lengthOf());
  return Status::OK;
}

DECLARE_TYPES(kind_count) {
  getOpDescriptor()->setAllowedInputTypes(ANY);
}

LIST_OP_IMPL(kind_list_size, 1, 1, 0, 0) {
  setupResult(NDArrayFactory::create_(INPUT_LIST(0)->elements()), block);
  return Status::OK;
}

DIVERGENT_OP_IMPL(kind_by_sign, 1, 2, true) {
  block.setBranch(INPUT_VARIABLE(0)->e<double>(0) < 0 ? 0 : 1);
  OUTPUT_VARIABLE(block.branch())->assign(INPUT_VARIABLE(0));
  return Status::OK;
}

LOGIC_OP_IMPL(KindMarker);

}  // namespace sd::ops

namespace sd::test {
namespace {

TEST(OpKinds, ConfigurableOpsGiveOutputsLikeTheirInputs) {
  EXPECT_TRUE(isEqual(run("kind_scale", {.inputs = {f64({1, 2})}, .floats = {3}}), f64({3, 6})));
  EXPECT_EQ(&opNamed("KindScale"), &opNamed("kind_scale"));
}

TEST(OpKinds, CustomOpsFollowTheirShapeFunction) {
  EXPECT_TRUE(isEqual(run("kind_repeat", {.inputs = {i8({7})}, .ints = {2}}), f64({7, 7})));
  EXPECT_TRUE(refuses("kind_repeat", {.inputs = {i8({7})}, .ints = {1LL << 32}}, "32 bits"));
}

TEST(OpKinds, BroadcastableOpsGiveTheBroadcastShape) {
  const Call call = {.inputs = {i32.zeros({2, 1}), i32({0, 5})}};
  EXPECT_TRUE(isEqual(run("kind_second", call), i32({2, 2}, {0, 5, 0, 5})));
  EXPECT_TRUE(isEqual(run("kind_second_is_set", call), boolean({2, 2}, {0, 1, 0, 1})));
  EXPECT_TRUE(run("kind_second", {.inputs = {f32({1}), NDArray()}}).shape().isShapeless());
}

TEST(OpKinds, BooleanOpsAnswerWithAScalar) {
  NDArray x = f32({1, 2, 3});
  EXPECT_TRUE(ops::kind_is_long().verify({&x}));
  EXPECT_TRUE(isEqual(run("kind_is_long", {.inputs = {f32({1})}}), boolean.scalar(0)));
}

TEST(OpKinds, ReductionOpsDropTheirAxes) {
  const NDArray x = i32.zeros({2, 3});
  EXPECT_TRUE(isEqual(run("kind_count", {.inputs = {x}, .ints = {1}}), i32({3, 3})));
  EXPECT_TRUE(isEqual(run("kind_count", {.inputs = {x, i32({0})}}), i32({2, 2, 2})));
  EXPECT_TRUE(isEqual(run("kind_count", {.inputs = {x}}), f32.scalar(6)));
}

TEST(OpKinds, ListOpsWorkOnVariables) {
  VariableSpace space;
  auto* list = new NDArrayList;
  list->store(5, f32({1}));
  space.trackList(list);
  space.ensureVariable(-1, 0).setNDArrayList(list);

  Context block(1, &space);
  block.pickInput(-1);
  execute("kind_list_size", block);
  EXPECT_EQ(space.getVariable(1)->getNDArray()->e<int>(0), 1);
}

TEST(OpKinds, DivergentOpsChooseABranch) {
  Context block;
  load(block, {.inputs = {f32({4})}});
  execute("kind_by_sign", block);

  EXPECT_EQ(block.branch(), 1);
  EXPECT_TRUE(isEqual(block.output(1), f32({4})));
}

TEST(OpKinds, LogicOpsCannotRun) {
  EXPECT_TRUE(refuses("KindMarker", {.inputs = {f32({1})}}, "control flow"));
}

TEST(OpCalls, ExecuteWritesIntoTheCallersArrays) {
  NDArray x = f32({1, 2});
  NDArray z = f32({9, 9});

  EXPECT_EQ(ops::kind_first_only().execute({&x}, {&z}), Status::OK);
  EXPECT_TRUE(isEqual(z, f32({1, 0})));
  EXPECT_EQ(ops::kind_scale().execute({&x}, {&z}, {0.5}), Status::OK);
  EXPECT_TRUE(isEqual(z, f32({0.5, 1})));
}

TEST(OpCalls, EvaluateAllocatesOrWorksInPlace) {
  NDArray x = f32({1, 2});
  ops::kind_scale op;

  EXPECT_TRUE(isEqual(*op.evaluate({&x}, {2.0}).at(0), f32({2, 4})));
  EXPECT_TRUE(isEqual(*op.evaluate({&std::as_const(x)}, {2.0}).at(0), f32({2, 4})));
  EXPECT_EQ(op.evaluate({&x}, {3.0}, {}, {}, {}, true).at(0), &x);
  EXPECT_TRUE(isEqual(x, f32({3, 6})));
}

TEST(OpCalls, VariablesCarryInputsAndOutputs) {
  VariableSpace space;
  space.putVariable(-1, new NDArray(f32({1, 2})));

  Context block(7, &space);
  block.fillInputs({-1});
  block.getTArguments()->push_back(2);
  execute("kind_scale", block);
  EXPECT_TRUE(isEqual(*space.getVariable(7, 0)->getNDArray(), f32({2, 4})));

  block.pickInput(-2);
  EXPECT_THROW(execute("kind_scale", block), Error);
}

TEST(OpCalls, WrongCountsAndDtypesAreAStatus) {
  NDArray integers = i32({1});
  NDArray floats = f32({1});
  ops::kind_scale op;

  EXPECT_EQ(op.evaluate({&integers}, {2.0}).status(), Status::VALIDATION);
  EXPECT_EQ(op.evaluate({&floats}).status(), Status::VALIDATION);
  EXPECT_EQ(op.execute({&floats}, {&integers}, {2.0}), Status::VALIDATION);
  EXPECT_TRUE(refuses("kind_scale", {.inputs = {integers}, .floats = {2}},
                      "input 0 must be float32 or float64, got int32"));
}

TEST(OpCalls, RequireTrueKeepsItsMessage) {
  EXPECT_TRUE(refuses("kind_scale", {.inputs = {f32({1, 2})}, .floats = {0}},
                      "the factor of 2 values is zero"));
}

TEST(OpCalls, AnOutputOfTheWrongShapeIsLeftAlone) {
  NDArray x = f32({1, 2});
  NDArray z = f32({9, 9, 9});

  EXPECT_THROW(ops::kind_scale().execute({&x}, {&z}, {2.0}), Error);
  EXPECT_TRUE(isEqual(z, f32({9, 9, 9})));
}

TEST(OpCalls, AnInputThatOverlapsAnOutputIsReadFirst) {
  const NDArray memory = f32({1, 2, 3, 4});
  NDArray x = views::slice(memory, 0, 0, 3);
  NDArray z = views::slice(memory, 0, 1, 3);

  ops::kind_scale().execute({&x}, {&z}, {10.0});
  EXPECT_TRUE(isEqual(memory, f32({1, 10, 20, 30})));
}

TEST(OpRegistrator, FindsOpsByNameAndByLibnd4jsHash) {
  auto& registry = ops::OpRegistrator::getInstance();

  EXPECT_EQ(registry.getOperation(ops::hashOfName("KindScale")), &opNamed("kind_scale"));
  EXPECT_EQ(registry.getOperation("no_such_op"), nullptr);
  EXPECT_FALSE(registry.registerOperation("kind_count", &opNamed("kind_scale")));
  EXPECT_NE(std::string(registry.getAllCustomOperations()).find("KindScale:"), std::string::npos);
}

}  // namespace
}  // namespace sd::test
