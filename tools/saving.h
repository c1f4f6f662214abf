// The command's output files.
#pragma once

#include <string>
#include <vector>

#include "tools/report.h"
#include "tools/request.h"

namespace ndops::cli {

/// Throws unless the outputs can go where the request says: to "-", FILE.npy, a name with no
/// extension, or an archive, which is FILE.npz or FILE.safetensors and may be followed by :KEY.
void checkDestinations(const Request& request);

/// Gives each output its `file`. False unless there is none, one for each, or one whole archive.
bool shareOut(const std::vector<std::string>& destinations, std::vector<Output>& outputs);

/// Writes the outputs that have a `file`. None is replaced before all of them have been written.
void saveAll(const std::vector<Output>& outputs, bool compress);

}  // namespace ndops::cli
