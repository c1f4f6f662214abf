// The command's output files.
#pragma once

#include <string>
#include <vector>

#include "tools/report.h"

namespace ndops::cli {

/// Throws unless an output can go there: to "-", FILE.npy, FILE.npz, FILE.npz:KEY, or a name with
/// no extension.
void checkDestination(const std::string& destination);

bool isInArchive(const std::string& destination);

/// Whether it is a FILE.npz without a key, which can take several outputs under their own names.
bool isWholeArchive(const std::string& destination);

/// Writes the outputs that have a `file`. None is replaced before all of them have been written.
void saveAll(const std::vector<Output>& outputs, bool compress);

}  // namespace ndops::cli
