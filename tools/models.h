// The commands that load a model.
#pragma once

#include "tools/report.h"
#include "tools/request.h"

namespace ndops::cli {

Model loadModel(const Request& request);
std::vector<Output> runModel(const Request& request);
ModelTiming benchModel(const Request& request);

}  // namespace ndops::cli
