// The only ops that write to standard output, which is their job.
#include <charconv>
#include <cstdio>
#include <string>

#include "errors/message.h"
#include "kernels/moving/dense.h"
#include "ndops/op.h"
#include "ndops/strings.h"

namespace sd::ops {
namespace {

/// Appends elements in row-major order, in a pair of brackets for each axis.
void appendNested(DimSpan dims, LongType position, FunctionRef<void(LongType)> appendElement,
                  std::string& text) {
  if (dims.empty()) return appendElement(position);

  text += '[';
  for (LongType k = 0; k < dims[0]; ++k) {
    if (k > 0) text += ", ";
    appendNested(dims.from(1), position * dims[0] + k, appendElement, text);
  }
  text += ']';
}

void appendStrings(const NDArray& array, std::string& text) {
  const strings::Reader reader(array);
  const auto appendQuoted = [&](LongType k) {
    text.append("\"").append(reader.texts()[k]).append("\"");
  };
  appendNested(array.dims(), 0, appendQuoted, text);
}

void appendNumbers(const NDArray& array, std::string& text) {
  const NDArray dense = kernels::contiguous(array, computeType(array.dataType()));
  dispatch<ComputeTypes>(dense.dataType(), [&]<class T>() {
    const auto appendNumber = [&](LongType k) {
      char digits[32];
      text.append(digits, std::to_chars(digits, std::end(digits), dense.data<T>()[k]).ptr);
    };
    appendNested(array.dims(), 0, appendNumber, text);
  });
}

/// In one piece, so that the lines of several threads do not mix.
Status printLine(std::string text, const Context& block) {
  text += '\n';
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);

  // In place, the output is the array that was printed.
  if (!block.isInplace()) block.output(0).nullify();
  return Status::OK;
}

void allowPrinting(OpDescriptor* op) {
  op->setAllowedInputTypes({ALL_NUMBERS_AND_BOOL, ALL_STRINGS});
  op->setAllowedInputTypes(1, {ALL_STRINGS})->setAllowedOutputTypes({ALL_NUMBERS_AND_BOOL});
}

void describePrinting(OpDescription& op, const char* summary) {
  op.summary(summary).input("x").optionalInput("message").output("y").shaped("[]").typed("int32");
  op.prints();
}

}  // namespace

CUSTOM_OP_IMPL(print_variable, 1, 1, true, 0, 0) {
  std::string text;
  if (block.width() > 1 && !block.input(1).isEmpty()) {
    text.append(strings::Reader(block.input(1)).texts()[0]).append(": ");
  }

  const NDArray& x = block.input(0);
  if (x.isEmpty()) {
    text += "[]";
  } else if (x.isS()) {
    appendStrings(x, text);
  } else {
    appendNumbers(x, text);
  }
  return printLine(std::move(text), block);
}

DECLARE_SHAPE_FN(print_variable) {
  return block.outputShapes(Shape::scalar(INT32));
}

DECLARE_TYPES(print_variable) {
  allowPrinting(getOpDescriptor());
}

DESCRIBE_OP(print_variable) {
  describePrinting(op, "Prints the message, if any, and the values of x to standard output.");
  op.boolArg("print_device_buffer", false).about("has no effect");
}

CUSTOM_OP_IMPL(print_affinity, 1, 1, true, 0, 0) {
  const NDArray& x = block.input(0);
  const LongType bytes = x.isS() && x.dataBuffer() ? static_cast<LongType>(x.dataBuffer()->size())
                                                   : x.lengthOf() * x.sizeOfT();

  char address[32];
  std::snprintf(address, sizeof(address), "%p", x.buffer());
  return printLine(message("node {}: {} bytes at {} on the host, and no copy on a device",
                           block.nodeId(), bytes, std::string_view(address)),
                   block);
}

DECLARE_SHAPE_FN(print_affinity) {
  return block.outputShapes(Shape::scalar(INT32));
}

DECLARE_TYPES(print_affinity) {
  allowPrinting(getOpDescriptor());
}

DESCRIBE_OP(print_affinity) {
  describePrinting(op, "Prints the address of x to standard output. The message is ignored.");
}

}  // namespace sd::ops
