#include <algorithm>
#include <limits>

#include "ndops/strings.h"
#include "ops/linalg/contraction.h"
#include "ops/linalg/einsum_equation.h"
#include "ops/linalg/matrices.h"

namespace sd::ops {
namespace {

/// Arrays with an axis for each index of an equation.
using EinsumFactors = PoolVector<NDArray>;

/// What is left of the product of two factors once the indices that nothing else has are summed.
Dims dimsOfProduct(const EinsumFactors& factors, int first, int second, const NDArray& target) {
  Dims dims = broadcastDims(factors[first].dims(), factors[second].dims());
  for (int axis = 0; axis < dims.size(); ++axis) {
    bool isNeeded = target.dims()[axis] != 1;
    for (int k = 0; k < std::ssize(factors) && !isNeeded; ++k) {
      isNeeded = k != first && k != second && factors[k].dims()[axis] != 1;
    }
    if (!isNeeded) dims[axis] = 1;
  }
  return dims;
}

/// Replaces the two factors whose product is the smallest by that product.
void contractSmallestPair(EinsumFactors& factors, const NDArray& target) {
  int first = 0;
  int second = 1;
  double leastSize = std::numeric_limits<double>::infinity();
  for (int j = 1; j < std::ssize(factors); ++j) {
    for (int i = 0; i < j; ++i) {
      double size = 1;
      for (const LongType extent : dimsOfProduct(factors, i, j, target)) {
        size *= static_cast<double>(extent);
      }
      if (size >= leastSize) continue;

      leastSize = size;
      first = i;
      second = j;
    }
  }

  NDArray product = NDArray::uninitialized(
      Shape(computeType(target.dataType()), dimsOfProduct(factors, first, second, target)));
  linalg::contract(factors[first], factors[second], product);
  factors[first] = std::move(product);
  factors.erase(factors.begin() + second);
}

void contractAll(EinsumFactors&& factors, const NDArray& target) {
  if (factors.size() == 1) return linalg::sumInto(factors[0], target);

  while (factors.size() > 2) contractSmallestPair(factors, target);
  linalg::contract(factors[0], factors[1], target);
}

struct EinsumCall {
  /// `arrays` counts the inputs other than an incoming gradient.
  EinsumCall(const Context& block, int arrays)
      : operands(operandsOf(block, arrays)), equation(equationOf(block, operands)) {
    for (const NDArray* operand : operands) requireOneType(*operands[0], *operand);
  }

  static std::span<const NDArray* const> operandsOf(const Context& block, int arrays) {
    require(arrays > 1, "an operand must follow the equation");
    return block.inputs().subspan(1, arrays - 1);
  }

  static linalg::EinsumEquation equationOf(const Context& block,
                                           std::span<const NDArray* const> operands) {
    const strings::Reader reader(block.input(0));
    require(reader.texts().size() == 1, "equation must be one string, got {}",
            reader.texts().size());
    return {reader.texts()[0], operands};
  }

  Shape resultShape() const { return {operands[0]->dataType(), equation.resultDims()}; }

  bool hasEmptyOperand() const { return std::ranges::any_of(operands, &NDArray::isEmpty); }

  EinsumFactors factors() const {
    EinsumFactors aligned;
    for (int k = 0; k < std::ssize(operands); ++k) {
      aligned.push_back(equation.alignOperand(k, *operands[k]));
    }
    return aligned;
  }

  std::span<const NDArray* const> operands;
  linalg::EinsumEquation equation;
};

OpDescription& describeEinsumInputs(OpDescription& op) {
  op.input("equation").about("such as 'bij,jk->bik', with at most 32 indices");
  return op.inputs("operands").operand().about("at most 64");
}

}  // namespace

CUSTOM_OP_IMPL(einsum, 2, 1, false, 0, 0) {
  const EinsumCall call(block, block.width());
  if (call.hasEmptyOperand()) {
    block.output(0).nullify();
  } else {
    contractAll(call.factors(), call.equation.alignResult(block.output(0)));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(einsum) {
  return block.outputShapes(EinsumCall(block, block.width()).resultShape());
}

DECLARE_TYPES(einsum) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_NUMBERS})
      ->setAllowedInputTypes(0, {ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_NUMBERS});
}

DESCRIBE_OP(einsum) {
  op.summary("Sums of products in Einstein's notation, as numpy.einsum.");
  describeEinsumInputs(op).output("y").shaped("given by the equation").typed("like operands");
  op.promotes(OpFacts::Promotion::Always).gradient("einsum_bp").onnx("Einsum").tensorflow("Einsum");
}

CUSTOM_OP_IMPL(einsum_bp, 3, -1, false, 0, 0) {
  const EinsumCall call(block, block.width() - 1);
  for (int k = 0; k < std::ssize(call.operands); ++k) {
    // A repeated index reaches only a diagonal.
    block.output(k).nullify();
    if (call.hasEmptyOperand()) continue;

    EinsumFactors factors = call.factors();
    factors[k] = call.equation.alignResult(block.input(block.width() - 1));
    contractAll(std::move(factors), call.equation.alignOperand(k, block.output(k)));
  }
  return Status::OK;
}

DECLARE_SHAPE_FN(einsum_bp) {
  const EinsumCall call(block, block.width() - 1);
  linalg::requireGradient(block.input(block.width() - 1), call.resultShape());

  ShapeList* shapes = block.outputShapes();
  for (const NDArray* operand : call.operands) shapes->push_back(operand->shape());
  return shapes;
}

DECLARE_TYPES(einsum_bp) {
  getOpDescriptor()
      ->setAllowedInputTypes({ALL_FLOATS})
      ->setAllowedInputTypes(0, {ALL_STRINGS})
      ->setAllowedOutputTypes({ALL_FLOATS});
}

DESCRIBE_OP(einsum_bp) {
  op.summary("The gradients of einsum.");
  describeEinsumInputs(op).input("grad").outputs("grad_operands");
}

}  // namespace sd::ops
