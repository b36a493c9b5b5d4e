# Builds files into a target, as `const lz_embedded_file SYMBOL[]` (see base/embedded.h). The other
# arguments are the files, which are known there by their names without folders.
function(lazzi_embed target symbol)
    set(arrays "")
    set(entries "")
    set(number 0)
    foreach(file IN LISTS ARGN)
        cmake_path(GET file FILENAME name)
        file(READ "${file}" hex HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
        string(APPEND arrays "static const unsigned char file${number}[] = {${bytes}0};\n")
        string(APPEND entries
            "    {\"${name}\", (const char *)file${number}, sizeof file${number} - 1},\n")
        math(EXPR number "${number} + 1")
    endforeach()
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c")
    file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include "base/embedded.h"
@arrays@const lz_embedded_file @symbol@[] = {
@entries@    {0}};
]])
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    target_sources(${target} PRIVATE "${source}")
endfunction()
