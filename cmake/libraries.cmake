# The system's libraries, each as PkgConfig::NAME.
find_package(PkgConfig REQUIRED)
if(NOT TARGET PkgConfig::ZMQ)
    pkg_check_modules(ZMQ REQUIRED IMPORTED_TARGET libzmq)
    # zmq.h needs none of its dependencies' flags. CMake reads their -isystem in one way when it
    # first configures and in another afterwards, which would make the second build a whole one.
    set_target_properties(PkgConfig::ZMQ PROPERTIES
        INTERFACE_COMPILE_OPTIONS "" INTERFACE_INCLUDE_DIRECTORIES "${ZMQ_INCLUDEDIR}")
endif()
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_search_module(MSGPACK REQUIRED IMPORTED_TARGET msgpack-c msgpack)
pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54)
if(LAZZI_PROGRAM)
    pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
    # CivetWeb has no pkg-config file.
    find_path(CIVETWEB_HEADERS civetweb.h REQUIRED)
    find_library(CIVETWEB_LIBRARY civetweb REQUIRED)
    add_library(lz_civetweb INTERFACE)
    target_include_directories(lz_civetweb SYSTEM INTERFACE "${CIVETWEB_HEADERS}")
    target_link_libraries(lz_civetweb INTERFACE "${CIVETWEB_LIBRARY}")
endif()
if(LAZZI_TESTS)
    pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
endif()
