# Highway's headers. The version is read from them, since not every release has a CMake package.

find_path(NDOPS_HIGHWAY_INCLUDE hwy/highway.h REQUIRED)

# Release 1.2 moved the version from the one file to the other.
set(highway_version "")
foreach(header highway.h base.h)
  file(STRINGS "${NDOPS_HIGHWAY_INCLUDE}/hwy/${header}" lines
       REGEX "^#define HWY_(MAJOR|MINOR|PATCH) ")
  string(REGEX MATCHALL "[0-9]+" numbers "${lines}")
  list(APPEND highway_version ${numbers})
endforeach()
list(JOIN highway_version "." highway_version)

if(highway_version VERSION_LESS 1.0)
  message(FATAL_ERROR
    "ndops needs Highway 1.0 or newer, but ${NDOPS_HIGHWAY_INCLUDE}/hwy is version "
    "'${highway_version}'. Debian 12 and Ubuntu 24.04 have one in libhwy-dev. On an older system, "
    "unpack a release of Highway and configure with -DNDOPS_HIGHWAY_INCLUDE=FOLDER; only its "
    "headers are used.")
endif()
