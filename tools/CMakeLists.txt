# The ndops command, and the program that writes docs/ops/. Both use only the C API.

find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(ndops_op_text OBJECT op_text.cpp)
target_include_directories(ndops_op_text PUBLIC "${PROJECT_SOURCE_DIR}")
target_link_libraries(ndops_op_text PUBLIC ndops)

add_executable(ndops_command
  main.cpp arrays.cpp calls.cpp deviation.cpp feeds.cpp json_report.cpp literals.cpp loading.cpp
  models.cpp request.cpp saving.cpp text_report.cpp)
target_link_libraries(ndops_command PRIVATE
  ndops_op_text ndops_draft ndops_npy ndops_npz ndops_safetensors
  CLI11::CLI11 nlohmann_json::nlohmann_json)

# Optimising these two libraries' templates takes long and gains nothing.
set_source_files_properties(request.cpp json_report.cpp literals.cpp
                            PROPERTIES COMPILE_OPTIONS -O0)

file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(ndops_command PROPERTIES
  OUTPUT_NAME ndops
  INSTALL_RPATH "$ORIGIN/${to_libraries}")
install(TARGETS ndops_command)

add_executable(op_reference reference.cpp)
target_link_libraries(op_reference PRIVATE ndops_op_text)
