cmake_minimum_required(VERSION 3.21)
project(lazzi VERSION 0.1.0 LANGUAGES C)

option(LAZZI_PROGRAM "Build the lazzi program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(LAZZI_TESTS "Build the tests" OFF)
option(LAZZI_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LAZZI_WERROR "Treat compiler warnings as errors" OFF)

# Without a build type CMake would not optimise. This is what the release preset gives.
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    add_compile_options(-O2 -g)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# The same objects make the program and liblazzi, which exports only what lazzi.h declares.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

include(GNUInstallDirs)
include(cmake/targets.cmake)
include(cmake/libraries.cmake)

lazzi_add_folders(common)
lazzi_add_folders(services)
if(LAZZI_PROGRAM)
    lazzi_add_folders(tools)
else()
    add_subdirectory(tools/clients)
endif()
if(LAZZI_PROGRAM AND PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
endif()

if(LAZZI_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
