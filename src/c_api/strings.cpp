#include "ndops/strings.h"

#include "c_api/boundary.h"

using namespace sd;
using namespace sd::c_api;

ndops_error* ndops_array_from_strings(const char* const* texts, const size_t* lengths, int rank,
                                      const int64_t* shape, ndops_array** array) {
  return produce(array, "array", [&] {
    const Shape dense = shapeFrom(UTF8, rank, shape, nullptr);
    require(texts != nullptr || dense.isEmpty(), "the parameter 'texts' is null");

    PoolVector<std::string_view> views(dense.length());
    for (LongType k = 0; k < dense.length(); ++k) {
      require(texts[k] != nullptr, "string {} is null", k);
      views[k] = lengths != nullptr ? std::string_view(texts[k], lengths[k]) : texts[k];
    }
    return new ndops_array{strings::make(dense.dims(), views)};
  });
}

ndops_error* ndops_array_string(const ndops_array* array, int64_t index, const char** text,
                                size_t* length) {
  return produce(text, "text", [&] {
    checked(length, "length") = 0;
    const std::string_view found = strings::bytesAt(checked(array, "array").array, index);
    *length = found.size();
    return found.data();
  });
}
