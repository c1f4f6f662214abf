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
target_precompile_headers(ndops_engine PRIVATE engine/onnx/lowering.h)
ndops_add_part(ndops_engine)
