# libndops.so. Sources are found by folder, so adding an op or a kernel needs no edit here.

find_package(OpenMP REQUIRED COMPONENTS CXX)

# These are used as headers alone, so that the library needs no shared library but OpenMP's.
find_path(NDOPS_FMT_INCLUDE fmt/format.h REQUIRED)
find_path(NDOPS_SPDLOG_INCLUDE spdlog/logger.h REQUIRED)
find_path(NDOPS_DLPACK_INCLUDE dlpack/dlpack.h REQUIRED)
include(cmake/highway.cmake)

# What the library's own sources, and the tests of its insides, compile with.
add_library(ndops_private INTERFACE)
target_include_directories(ndops_private INTERFACE
  "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/include/ndops/dialect"
  "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}")
target_include_directories(ndops_private SYSTEM INTERFACE
  "${NDOPS_HIGHWAY_INCLUDE}" "${NDOPS_DLPACK_INCLUDE}")
target_compile_definitions(ndops_private INTERFACE NDOPS_BUILDING_LIBRARY)

file(GLOB_RECURSE runtime_sources CONFIGURE_DEPENDS src/*.cpp libnd4j/*.cpp)
add_library(ndops_runtime OBJECT ${runtime_sources})
target_link_libraries(ndops_runtime
  PUBLIC ndops_private
  PRIVATE OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
target_include_directories(ndops_runtime SYSTEM PRIVATE
  "${NDOPS_FMT_INCLUDE}" "${NDOPS_SPDLOG_INCLUDE}")
target_compile_definitions(ndops_runtime PRIVATE FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
target_precompile_headers(ndops_runtime PRIVATE cmake/runtime_headers.h)
set_property(SOURCE src/c_api/settings.cpp
             PROPERTY COMPILE_DEFINITIONS NDOPS_VERSION_TEXT="${PROJECT_VERSION}")

add_library(ndops SHARED)
add_library(ndops::ndops ALIAS ndops)
target_compile_features(ndops INTERFACE cxx_std_20)
target_include_directories(ndops INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/ndops/dialect>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/ndops/dialect>")
set_target_properties(ndops PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS "${PROJECT_SOURCE_DIR}/cmake/exports.map")

# nodelete: OpenMP's threads outlive a dlclose, and must not find their code gone.
target_link_options(ndops PRIVATE
  LINKER:-z,nodelete LINKER:--gc-sections LINKER:--as-needed LINKER:-Bsymbolic-functions
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")

# Makes an object library a part of libndops.so, and so of libndops.a.
function(ndops_add_part target)
  target_link_libraries(ndops PRIVATE "$<BUILD_INTERFACE:${target}>")
  set_property(TARGET ndops APPEND PROPERTY NDOPS_PARTS ${target})
endfunction()

ndops_add_part(ndops_runtime)

file(GLOB common_sources CONFIGURE_DEPENDS ops/common/*.cpp)
add_library(ndops_common OBJECT ${common_sources})
target_link_libraries(ndops_common PRIVATE ndops_private)
ndops_add_part(ndops_common)

if(NDOPS_FAMILIES)
  set(ndops_families ${NDOPS_FAMILIES})
else()
  file(GLOB ndops_families CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/ops" ops/*)
  list(REMOVE_ITEM ndops_families common)
endif()

set(chosen_ops ${NDOPS_OPS})
list(TRANSFORM chosen_ops REPLACE ".+" "OP_\\0=1")

set(op_names "")
foreach(family IN LISTS ndops_families)
  file(GLOB sources CONFIGURE_DEPENDS ops/${family}/*.cpp)
  if(NOT sources)
    continue()
  endif()

  set(target ndops_${family})
  add_library(${target} OBJECT ${sources})
  target_link_libraries(${target} PRIVATE ndops_private)
  ndops_add_part(${target})
  if(NDOPS_OPS)
    target_compile_definitions(${target} PRIVATE NDOPS_SELECTED_OPS ${chosen_ops})
  endif()

  # Either spares the family's many small files from each parsing the same headers.
  if(NDOPS_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  else()
    target_precompile_headers(${target} PRIVATE include/ndops/op.h)
  endif()
  target_compile_definitions(${target} PRIVATE NDOPS_FAMILY="${family}")

  foreach(source IN LISTS sources)
    file(STRINGS "${source}" definitions REGEX "^[A-Z_]*OP_IMPL\\(")
    string(REGEX MATCHALL "OP_IMPL\\([A-Za-z0-9_]+" names "${definitions}")
    list(TRANSFORM names REPLACE "OP_IMPL\\(" "")
    list(APPEND op_names ${names})
  endforeach()
endforeach()

foreach(name IN LISTS NDOPS_OPS)
  if(NOT name IN_LIST op_names)
    message(FATAL_ERROR "NDOPS_OPS lists '${name}', which is not the name of an op")
  endif()
endforeach()

# The header that lets C++ callers write `sd::ops::selu op;`. Op sources written for libnd4j call
# these functions of <cmath> unqualified, so the ops of the same names are left to `NamedOp<"exp">`.
list(FILTER op_names EXCLUDE REGEX
     "^(abs|sqrt|exp|expm1|log|erfc?|a?(sin|cos)h?|tan|atanh?|ceil|trunc|round|fmod|is(nan|inf|finite))$")
list(SORT op_names)
list(TRANSFORM op_names REPLACE ".+" "NDOPS_DECLARE_OP(\\0)@semicolon@" OUTPUT_VARIABLE lines)
list(JOIN lines "\n" declarations)
string(REPLACE "@semicolon@" ";" declarations "${declarations}")
configure_file(cmake/built_in_ops.h.in include/ndops/built_in_ops.h @ONLY)
