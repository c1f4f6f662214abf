#pragma once

#include <forward_list>
#include <memory>
#include <vector>

#include "ndops/declarable_op.h"
#include "ndops/memory_pool.h"

namespace sd::ops {

struct ForwardCall;

/// One call of an op: everything between the caller and the body. For its lifetime the context may
/// show the body other arrays than the caller gave, so that no body has to deal with aliasing, with
/// the kinds of empty array, with a scalar that stands for a whole gradient, or with where its
/// arrays came from.
class Invocation {
 public:
  Invocation(DeclarableOp& op, Context& block);
  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;
  ~Invocation();

  /// Checks the call, readies the outputs and runs the body.
  Status run();

  /// Checks the inputs, and gives their output shapes.
  std::unique_ptr<ShapeList> outputShapes();

  /// Gives the output shapes for `inputShapes`, unchecked.
  std::unique_ptr<ShapeList> outputShapes(ShapeList& inputShapes);

 private:
  /// Says what to put back into a slot of the context.
  struct Substitution {
    std::vector<NDArray*>* slots;
    int index;
    NDArray* original;
    NDArray standIn;
  };

  void bindInputs();
  void bindOutputVariables();
  bool checkInputs();
  bool checkOutputTypes();
  const ShapeList& inferShapes(ShapeList& inputShapes);
  ShapeList& shapesOfInputs();
  void prepareOutputs();
  void prepareOutput(int index, const Shape& expected);
  void useInputAsOutput(int index);
  void allocateOutput(int index, const Shape& shape);
  void isolateInputs();
  Status runBody();

  // In scalar_gradients.cpp.
  void broadcastScalarGradients();
  bool broadcastToOutputsOf(const ForwardCall& call);
  const ShapeList* shapesIfValid();

  bool refuse(const std::string& reason);
  void substitute(std::vector<NDArray*>& slots, int index, NDArray&& standIn);

  DeclarableOp& op_;
  const OpDescriptor& descriptor_;
  Context& block_;
  std::forward_list<Substitution, PoolAllocator<Substitution>> substitutions_;
  std::unique_ptr<ShapeList> heapShapes_;
  bool hasBoundInputs_ = false;
  bool hasBoundOutputs_ = false;
};

}  // namespace sd::ops
