// Making a list, and working on its entries one at a time.
#include "ops/lists/list_inputs.h"

namespace sd::ops {
namespace {

void describeFlow(OpDescription& op) {
  op.output("flow").shaped("[]").typed("int32").about("for later nodes to wait on");
}

}  // namespace

LIST_OP_IMPL(create_list, -2, 2, 0, -2) {
  auto* list = new NDArrayList;
  const int flow = list->counter();
  setupResultList(list, block);
  overwriteResult(block, 1, lists::newScalar(flow));
  return Status::OK;
}
DECLARE_SYN(TensorArrayV3, create_list);
DECLARE_SYN(tensorarrayv3, create_list);
DECLARE_SYN(TensorArrayCreateV3, create_list);
DECLARE_SYN(tensorarraycreatev3, create_list);

DESCRIBE_OP(create_list) {
  op.summary("An empty list, which grows as it is written. No input or argument has an effect.");
  op.optionalInput("size_input").indices().optionalInput("element_shape").indices();
  op.output("list").shaped("a list").typed("that of its first entry");
  describeFlow(op);
  op.optionalIntArg("size").optionalIntArg("expandable").optionalBoolArg("clear_after_read");
  op.tensorflow("TensorArrayV3");
}

LIST_OP_IMPL(clone_list, 1, 1, 0, 0) {
  auto* clone = new NDArrayList(*block.list(0));
  clone->resetCounter();
  setupResultList(clone, block);
  return Status::OK;
}
DECLARE_SYN(TensorArrayIdentityV3, clone_list);
DECLARE_SYN(tensorarrayidentityv3, clone_list);

DESCRIBE_OP(clone_list) {
  op.summary("A new list with copies of all entries.");
  op.input("list").output("clone").shaped("a list");
}

LIST_OP_IMPL(size_list, 1, 1, 0, 0) {
  setupResult(lists::newScalar(block.list(0)->elements()), block);
  return Status::OK;
}
DECLARE_SYN(TensorArraySizeV3, size_list);
DECLARE_SYN(tensorarraysizev3, size_list);

DESCRIBE_OP(size_list) {
  op.summary("How many indices of the list have been written.");
  op.input("list").output("size").shaped("[]").typed("int32");
  op.tensorflow("TensorArraySize").tensorflow("TensorArraySizeV2").tensorflow("TensorArraySizeV3");
}

LIST_OP_IMPL(write_list, 2, 1, 0, -2) {
  NDArrayList& list = *block.list(0);
  const int width = block.width();
  const bool hasIndexInput = width >= 3;
  require(hasIndexInput || block.numI() == 1,
          "it needs an index, as the last of three inputs or as the only integer argument");

  const int index =
      hasIndexInput ? lists::indexInput(block, width - 1) : lists::listIndex(block.intArg(0));
  list.store(index, lists::arrayInput(block, hasIndexInput ? width - 2 : 1).dup());
  setupResult(lists::newScalar(list.counter()), block);
  return Status::OK;
}
DECLARE_SYN(TensorArrayWriteV3, write_list);
DECLARE_SYN(tensorarraywritev3, write_list);

DESCRIBE_OP(write_list) {
  op.summary("Stores a copy of value at the index, in the place of any entry there.");
  describeFlow(op.input("list").input("value").optionalInput("index_input").indices());
  op.optionalIntArg("index").tensorflow("TensorArrayWrite").tensorflow("TensorArrayWriteV2");
  op.tensorflow("TensorArrayWriteV3");
}

LIST_OP_IMPL(read_list, 1, 1, 0, 0) {
  const NDArrayList& list = *block.list(0);
  require(block.numI() > 0 || block.width() > 1, "it needs an index, as input 1 or as an argument");

  const int index =
      block.numI() > 0 ? lists::listIndex(block.intArg(0)) : lists::indexInput(block, 1);
  setupResult(list.read(index), block);
  return Status::OK;
}
DECLARE_SYN(TensorArrayReadV3, read_list);
DECLARE_SYN(tensorarrayreadv3, read_list);

DESCRIBE_OP(read_list) {
  op.summary("A copy of the entry at the index.");
  op.input("list").optionalInput("index_input").indices();
  op.output("value").shaped("the entry's").optionalIntArg("index");
  op.tensorflow("TensorArrayRead").tensorflow("TensorArrayReadV2").tensorflow("TensorArrayReadV3");
}

LIST_OP_IMPL(delete_list, -2, 1, 0, -2) {
  NDArrayList& list = *block.list(0);
  const int index = block.width() > 1 ? lists::indexInput(block, block.width() - 1) : -1;
  setupResult(new NDArray(list.remove(index < 0 ? index + list.elements() : index)), block);
  return Status::OK;
}

DESCRIBE_OP(delete_list) {
  op.summary("Takes an entry out of the list, without renumbering the others.").input("list");
  op.optionalInput("index").indices().about("-1 by default; a negative one has the size added");
  op.output("value").shaped("the entry's");
}

}  // namespace sd::ops
