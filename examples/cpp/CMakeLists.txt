cmake_minimum_required(VERSION 3.22)
project(sums LANGUAGES CXX)

find_package(ndops REQUIRED)

add_executable(sums main.cpp)
target_link_libraries(sums PRIVATE ndops::ndops)
