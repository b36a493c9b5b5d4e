# A project of its own, as a game's would be. It needs Lazzi to be installed.
cmake_minimum_required(VERSION 3.21)
project(inn LANGUAGES C)

find_package(lazzi 0.1 REQUIRED)
add_executable(inn inn.c)
target_link_libraries(inn PRIVATE lazzi::lazzi)
