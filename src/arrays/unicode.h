#pragma once

#include <string_view>

#include "ndops/data_type.h"
#include "ndops/memory_pool.h"

namespace sd::strings {

/// Appends `text`, whose bytes are in the encoding `from`, in the encoding `to`. One of the two is
/// UTF8. False if the text is not valid; between equal encodings it is not looked at.
bool appendRecoded(std::string_view text, DataType from, DataType to, PoolVector<char>& result);

}  // namespace sd::strings
