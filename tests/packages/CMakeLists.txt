# A user's project, which .ci/packages builds against an installed ndops.
cmake_minimum_required(VERSION 3.22)
project(static_host LANGUAGES CXX)

find_package(ndops REQUIRED)

add_executable(static_host host.cpp)
target_link_libraries(static_host PRIVATE ndops::static)
set_target_properties(static_host PROPERTIES ENABLE_EXPORTS ON)

# The plugin takes the library's functions from its host.
add_library(throwing_plugin MODULE throwing_plugin.cpp)
target_link_libraries(throwing_plugin PRIVATE static_host)
target_include_directories(throwing_plugin PRIVATE
  $<TARGET_PROPERTY:ndops::static,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(throwing_plugin PRIVATE cxx_std_20)
