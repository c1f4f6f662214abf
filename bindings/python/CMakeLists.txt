# The native part of the Python package. pip runs this, through pyproject.toml.
cmake_minimum_required(VERSION 3.22)
project(ndops_python LANGUAGES CXX)

set(NDOPS_PREFIX "" CACHE PATH "An installed ndops to put into the package; empty to compile one")
option(NDOPS_BUNDLE "Put the libraries that ndops needs, and its command, into the package" OFF)

get_filename_component(root "${PROJECT_SOURCE_DIR}/../.." ABSOLUTE)

if(NDOPS_PREFIX)
  find_package(ndops REQUIRED PATHS "${NDOPS_PREFIX}" NO_DEFAULT_PATH)
  install(DIRECTORY "${NDOPS_PREFIX}/include/ndops" DESTINATION ndops/include)
else()
  add_subdirectory("${root}" library EXCLUDE_FROM_ALL)
  set_target_properties(ndops PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(DIRECTORY "${root}/include/ndops" "${PROJECT_BINARY_DIR}/library/include/ndops"
          DESTINATION ndops/include)
endif()

if(NDOPS_BUNDLE)
  install(CODE "
    set(folder \"\${CMAKE_INSTALL_PREFIX}/ndops/lib\")
    execute_process(COMMAND \"${root}/cmake/bundle-libraries\" \"$<TARGET_FILE:ndops::ndops>\"
                    \"\${folder}\" COMMAND_ERROR_IS_FATAL ANY)
    file(REMOVE_RECURSE \"\${folder}/spare\")")

  if(NDOPS_PREFIX AND EXISTS "${NDOPS_PREFIX}/bin/ndops")
    install(PROGRAMS "${NDOPS_PREFIX}/bin/ndops" DESTINATION ndops/bin)
    install(CODE "execute_process(COMMAND patchelf --set-rpath $ORIGIN/../lib
                  \"\${CMAKE_INSTALL_PREFIX}/ndops/bin/ndops\" COMMAND_ERROR_IS_FATAL ANY)")
    install(PROGRAMS launch_command.py DESTINATION "${SKBUILD_SCRIPTS_DIR}" RENAME ndops)
  endif()
else()
  # Under its SONAME alone, since a wheel cannot hold links.
  install(PROGRAMS "$<TARGET_FILE:ndops::ndops>" DESTINATION ndops/lib
          RENAME "$<TARGET_SONAME_FILE_NAME:ndops::ndops>")
  install(CODE "execute_process(COMMAND \"${root}/cmake/copy-licences\"
                \"\${CMAKE_INSTALL_PREFIX}/ndops/lib/licenses\" COMMAND_ERROR_IS_FATAL ANY)")
endif()

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core NOMINSIZE NB_DOMAIN ndops
  native/arrays.cpp native/calls.cpp native/graphs.cpp native/keywords.cpp native/models.cpp
  native/module.cpp native/trainers.cpp)
target_include_directories(_core PRIVATE "${root}")
target_link_libraries(_core PRIVATE ndops::ndops Python::NumPy)
set_target_properties(_core PROPERTIES
  INSTALL_RPATH "$ORIGIN/lib"
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/staged/ndops")
install(TARGETS _core DESTINATION ndops)

# The ops' type stubs come from the registry, so the package is put together and asked for them.
set(stubs "${PROJECT_BINARY_DIR}/_ops.pyi")
add_custom_command(TARGET _core POST_BUILD
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/ndops" ndops
  COMMAND Python::Interpreter -m ndops._stubs "${stubs}"
  WORKING_DIRECTORY "${PROJECT_BINARY_DIR}/staged")
install(FILES "${stubs}" DESTINATION ndops)
