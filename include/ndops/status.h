#pragma once

namespace sd {

/// What an op's body returns. The numbers are libnd4j's.
enum class Status : int {
  OK = 0,
  BAD_INPUT = 1,
  BAD_SHAPE = 2,
  BAD_RANK = 3,
  BAD_PARAMS = 4,
  BAD_OUTPUT = 5,
  BAD_RNG = 6,
  BAD_EPSILON = 7,
  BAD_GRADIENTS = 8,
  BAD_BIAS = 9,
  VALIDATION = 20,
  BAD_GRAPH = 30,
  BAD_LENGTH = 31,
  BAD_DIMENSIONS = 32,
  BAD_ORDER = 33,
  BAD_ARGUMENTS = 34,
  DOUBLE_WRITE = 40,
  DOUBLE_READ = 45,
  KERNEL_FAILURE = 50,
  EQ_TRUE = 100,
  EQ_FALSE = 101,
  MAYBE = 119,
};

}  // namespace sd
