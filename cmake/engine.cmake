# engine/, which runs whole models, and the reader of their files.

find_path(NDOPS_PROTOZERO_INCLUDE protozero/pbf_reader.hpp REQUIRED)

file(GLOB onnx_sources CONFIGURE_DEPENDS formats/mapped_file.cpp formats/onnx/*.cpp)
add_library(ndops_onnx OBJECT ${onnx_sources})
target_include_directories(ndops_onnx SYSTEM PRIVATE "${NDOPS_PROTOZERO_INCLUDE}")
target_link_libraries(ndops_onnx PRIVATE ndops_private)
ndops_add_part(ndops_onnx)

file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS engine/*.cpp)
add_library(ndops_engine OBJECT ${engine_sources})
target_link_libraries(ndops_engine PRIVATE ndops_private)
ndops_add_part(ndops_engine)

# Either spares its many small files from each parsing the same headers.
if(NDOPS_UNITY)
  set_target_properties(ndops_engine PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS engine_sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
else()
  target_precompile_headers(ndops_engine PRIVATE engine/onnx/lowering.h)
endif()
