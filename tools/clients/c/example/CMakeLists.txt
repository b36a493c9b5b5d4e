# A project of its own, as a game's would be. It uses an installed Lazzi, or with
# -DLAZZI_URL=... fetches and builds one.
cmake_minimum_required(VERSION 3.21)
project(inn LANGUAGES C)

if(LAZZI_URL)
    set(LAZZI_TAG main CACHE STRING "The branch, tag or commit to fetch")
    include(FetchContent)
    FetchContent_Declare(lazzi GIT_REPOSITORY "${LAZZI_URL}" GIT_TAG "${LAZZI_TAG}")
    FetchContent_MakeAvailable(lazzi)
else()
    find_package(lazzi 0.1 REQUIRED)
endif()

add_executable(inn inn.c)
target_link_libraries(inn PRIVATE lazzi::lazzi)
