// The dialect as it was spelt before libnd4j renamed its namespace from nd4j to sd.
#pragma once

#include "system/op_boilerplate.h"

namespace nd4j {

using namespace sd;

struct Status {
  static sd::Status OK() { return sd::Status::OK; }

  static sd::Status THROW(const char* message = "the op failed") { sd::fail("{}", message); }
};

namespace ops {
using namespace sd::ops;
}

}  // namespace nd4j

using Nd4jLong = sd::LongType;
using Nd4jStatus = sd::Status;

#define ND4J_STATUS_OK ::sd::Status::OK
