lazzi_library(lz_wire lz_inquiry PkgConfig::ZMQ PkgConfig::SODIUM)

file(GLOB_RECURSE engine CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/common/*.[ch]"
    "${PROJECT_SOURCE_DIR}/services/*.[ch]" "${PROJECT_SOURCE_DIR}/common/story/library/*")
set(script "${PROJECT_SOURCE_DIR}/cmake/identity.cmake")
add_custom_command(OUTPUT identity.c
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" -DOUTPUT=identity.c -P "${script}"
    DEPENDS ${engine} "${script}" VERBATIM)
target_sources(lz_bus PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/identity.c")
