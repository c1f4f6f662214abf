// The commands that call an op.
#pragma once

#include "tools/report.h"
#include "tools/request.h"

namespace ndops::cli {

std::vector<Output> run(const Request& request);
Timing bench(const Request& request);

}  // namespace ndops::cli
