# liblazzi, shared and static, and what `cmake --install` puts in place for a game's build.
include(CMakePackageConfigHelpers)

file(GLOB sources CONFIGURE_DEPENDS "src/*.c")
add_library(lz_client OBJECT ${sources})
target_include_directories(lz_client PUBLIC include)
target_link_libraries(lz_client PUBLIC lz_host)

# Dropping what nothing reaches leaves out the launcher, the signal handling and the like.
add_library(lazzi_shared SHARED $<TARGET_OBJECTS:lz_client>)
target_link_libraries(lazzi_shared PRIVATE lz_host)
target_link_options(lazzi_shared PRIVATE LINKER:--gc-sections LINKER:--as-needed)
target_include_directories(lazzi_shared INTERFACE
    "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
    "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(lazzi_shared PROPERTIES
    OUTPUT_NAME lazzi EXPORT_NAME lazzi VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
add_library(lazzi::lazzi ALIAS lazzi_shared)

file(GLOB folders RELATIVE "${PROJECT_SOURCE_DIR}"
    "${PROJECT_SOURCE_DIR}/common/*/CMakeLists.txt" "${PROJECT_SOURCE_DIR}/services/*/CMakeLists.txt")
list(TRANSFORM folders REPLACE "^[^/]+/([^/]+)/.*" "$<TARGET_OBJECTS:lz_\\1>" OUTPUT_VARIABLE objects)
add_library(lazzi_static STATIC $<TARGET_OBJECTS:lz_client> ${objects})
set_target_properties(lazzi_static PROPERTIES
    OUTPUT_NAME lazzi ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

if(LAZZI_TESTS)
    add_executable(example_inn example/inn.c)
    target_link_libraries(example_inn PRIVATE lazzi_shared lz_options)
endif()

install(TARGETS lazzi_shared EXPORT lazzi)
install(TARGETS lazzi_static)
install(FILES include/lazzi.h TYPE INCLUDE)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/lazzi")
install(EXPORT lazzi NAMESPACE lazzi:: FILE lazzi-config.cmake DESTINATION "${package}")
write_basic_package_version_file(lazzi-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/lazzi-config-version.cmake" DESTINATION "${package}")

# Its paths are relative to itself, so that `--prefix` may be given as late as the install.
file(RELATIVE_PATH headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set(needed ${ZMQ_LDFLAGS} ${SODIUM_LDFLAGS} ${SQLITE_LDFLAGS} ${YAML_LDFLAGS} ${JANSSON_LDFLAGS}
    ${MSGPACK_LDFLAGS} ${LUA_LDFLAGS} -lm -pthread)
list(JOIN needed " " needed)
configure_file(lazzi.pc.in lazzi.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/lazzi.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
