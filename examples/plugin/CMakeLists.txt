cmake_minimum_required(VERSION 3.22)
project(softshrink LANGUAGES CXX)

if(NOT TARGET ndops::ndops)
  find_package(ndops REQUIRED)
endif()

add_library(softshrink MODULE softshrink.cpp)
target_link_libraries(softshrink PRIVATE ndops::ndops)
