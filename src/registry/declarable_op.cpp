#include "ndops/declarable_op.h"

#include <chrono>
#include <mutex>
#include <span>
#include <utility>

#include "errors/message.h"
#include "logging/log.h"
#include "ndops/op_registrator.h"
#include "registry/invocation.h"
#include "registry/standard_shapes.h"
#include "threads/fork_safe_mutex.h"

namespace sd::ops {
namespace {

/// Runs `step`, and puts the op's name in front of the message of an Error.
template <class Step>
auto naming(const DeclarableOp& op, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    const std::string prefix = *op.getOpName() + ": ";
    if (std::string_view(error.what()).starts_with(prefix)) throw;
    throw Error(prefix + error.what());
  }
}

std::string textOf(const std::vector<NDArray*>& arrays) {
  std::string text;
  for (const NDArray* array : arrays) {
    if (!text.empty()) text += ", ";
    text += array != nullptr ? message("{}{}", array->dataType(), array->dims()) : "none";
  }
  return text;
}

[[gnu::cold]] Status runTraced(DeclarableOp& op, Context& block) {
  Invocation invocation(op, block);
  const auto start = std::chrono::steady_clock::now();
  const Status status = invocation.run();
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;

  std::string floats;
  for (const double value : block.floatArgs()) floats += message(" {}", value);
  logging::write(logging::Level::Trace,
                 message("{}({}) -> ({}), integers {}, floats [{} ]: status {} in {} ns",
                         *op.getOpName(), textOf(block.fastpath_in()), textOf(block.fastpath_out()),
                         block.intArgs(), floats, static_cast<int>(status), elapsed.count()));
  return status;
}

void fill(Context& block, const DeclarableOp::Arrays& inputs, const DeclarableOp::Arrays& outputs,
          const DeclarableOp::Floats& floats, const DeclarableOp::Ints& ints,
          const DeclarableOp::Bools& bools, const DeclarableOp::Dtypes& dtypes) {
  block.fastpath_in() = inputs;
  std::erase(block.fastpath_in(), nullptr);
  block.fastpath_out() = outputs;
  block.setTArguments(floats);
  block.setIArguments(ints);
  block.setBArguments(bools);
  block.setDArguments(dtypes);
}

}  // namespace

DeclarableOp::DeclarableOp(const OpSignature& signature)
    : definition_(this), descriptor_(std::make_unique<OpDescriptor>(signature)) {}

DeclarableOp::DeclarableOp(const char* name)
    : definition_(OpRegistrator::getInstance().requireOperation(name).definition_) {}

DeclarableOp::~DeclarableOp() = default;

OpDescriptor* DeclarableOp::getOpDescriptor() {
  definition_->registerTypesOnce();
  return definition_->descriptor_.get();
}

void DeclarableOp::registerTypesOnce() {
  // DECLARE_TYPES itself calls getOpDescriptor.
  thread_local bool isRegistering = false;
  if (hasTypes_.load(std::memory_order_acquire) || isRegistering) return;

  static ForkSafeMutex mutex;
  const std::lock_guard lock(mutex);
  if (hasTypes_) return;

  isRegistering = true;
  try {
    registerTypes();
  } catch (...) {
    isRegistering = false;
    throw;
  }
  isRegistering = false;
  hasTypes_.store(true, std::memory_order_release);
}

Status DeclarableOp::execute(Context* block) {
  return naming(*this, [&] {
    require(block != nullptr, "the context is null");
    if (logging::isEnabled(logging::Level::Trace)) return runTraced(*this, *block);
    return Invocation(*this, *block).run();
  });
}

Status DeclarableOp::execute(const Arrays& inputs, const Arrays& outputs, const Floats& floats,
                             const Ints& ints, const Bools& bools, const Dtypes& dtypes,
                             bool inplace) {
  return execute(RandomGenerator(), inputs, outputs, floats, ints, bools, dtypes, inplace);
}

Status DeclarableOp::execute(const RandomGenerator& generator, const Arrays& inputs,
                             const Arrays& outputs, const Floats& floats, const Ints& ints,
                             const Bools& bools, const Dtypes& dtypes, bool inplace,
                             DataType type) {
  Context block(1, nullptr, inplace);
  fill(block, inputs, outputs, floats, ints, bools, dtypes);
  block.setRng(generator);
  block.setDataType(0, type);
  return execute(&block);
}

ResultSet DeclarableOp::evaluate(const Arrays& inputs, const Floats& floats, const Ints& ints,
                                 const Bools& bools, const Dtypes& dtypes, bool inplace) {
  Context block(1, nullptr, inplace);
  fill(block, inputs, {}, floats, ints, bools, dtypes);

  ResultSet results(execute(&block));
  if (results.status() != Status::OK) return results;

  for (int k = 0; k < block.outputCount(); ++k) {
    if (NDArray* allocated = block.fastpath_out()[k]) {
      results.push_back(new NDArray(std::move(*allocated)));
    } else {
      results.borrow(block.array(k));
    }
  }
  return results;
}

bool DeclarableOp::verify(const Arrays& inputs) {
  const ResultSet results = evaluate(inputs);
  require(results.status() == Status::OK, "{}: failed with status {}", *getOpName(),
          static_cast<int>(results.status()));
  return results.at(0)->e<bool>(0);
}

std::unique_ptr<ShapeList> DeclarableOp::outputShapes(Context& block) {
  return naming(*this, [&] { return Invocation(*this, block).outputShapes(); });
}

ShapeList* DeclarableOp::calculateOutputShape(ShapeList* inputShape, Context& block) {
  return naming(*this, [&] {
    require(inputShape != nullptr, "the list of input shapes is null");
    if (!definition_->isBuiltIn_ || block.width() > 0) {
      return Invocation(*this, block).outputShapes(*inputShape).release();
    }

    // Built-in shape functions look at arrays, so they get ones that have no memory.
    Context withArrays;
    static_cast<graph::OpArguments&>(withArrays) = block;
    withArrays.setDataType(0, block.dataType());
    for (int k = 0; k < inputShape->size(); ++k) {
      withArrays.setInput(k, NDArray(nullptr, inputShape->shape(k)));
    }
    return Invocation(*this, withArrays).outputShapes(*inputShape).release();
  });
}

Status DeclarableOp::validateAndExecute(Context& /*block*/) {
  fail("the op has no body");
}

ShapeList* DeclarableOp::inferShapes(ShapeList* inputShape, Context& block) {
  return standardShapes(*descriptor_, *inputShape, block);
}

}  // namespace sd::ops
