# The version stands once, in ndops.h.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/ndops/ndops.h" version_lines
     REGEX "^#define NDOPS_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." NDOPS_VERSION)
