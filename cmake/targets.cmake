# One target for each folder. A target sees the headers of the folders it links and no others,
# which is what keeps dependencies pointing one way.

add_library(lz_options INTERFACE)
target_compile_definitions(lz_options INTERFACE
    _XOPEN_SOURCE=700 LAZZI_VERSION="${PROJECT_VERSION}")
target_compile_options(lz_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
    -Wvla -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers -ffp-contract=off
    -ffunction-sections -fdata-sections
    $<$<BOOL:${LAZZI_WERROR}>:-Werror>)
if(LAZZI_SANITIZE)
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(lz_options INTERFACE ${sanitizers})
    target_link_options(lz_options INTERFACE ${sanitizers})
endif()

# Adds every folder under `parent` that has a CMakeLists.txt.
function(lazzi_add_folders parent)
    file(GLOB lists CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${parent}/*/CMakeLists.txt")
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory("${folder}")
    endforeach()
endfunction()

# Makes the current folder the library lz_FOLDER, whose headers are included as "FOLDER/name.h".
# The arguments are the targets that it may use.
function(lazzi_library)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
    set(headers "${PROJECT_BINARY_DIR}/include/lz_${folder}")
    file(MAKE_DIRECTORY "${headers}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${headers}/${folder}" SYMBOLIC)
    add_library(lz_${folder} STATIC ${sources})
    target_include_directories(lz_${folder} PUBLIC "${headers}")
    target_link_libraries(lz_${folder} PUBLIC lz_options ${ARGN})
endfunction()

# Makes each test_*.c under the current folder a cmocka program, linked with the folder's other
# sources and with the targets given as arguments.
function(lazzi_tests)
    file(GLOB_RECURSE programs CONFIGURE_DEPENDS "test_*.c")
    file(GLOB_RECURSE helpers CONFIGURE_DEPENDS "*.c")
    list(REMOVE_ITEM helpers ${programs})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
    set(libraries lz_support ${ARGN})
    if(helpers)
        add_library(${folder}_test_helpers STATIC ${helpers})
        target_link_libraries(${folder}_test_helpers PUBLIC ${libraries})
        set(libraries ${folder}_test_helpers)
    endif()
    foreach(program IN LISTS programs)
        cmake_path(GET program STEM name)
        add_executable(${folder}_${name} "${program}")
        set_target_properties(${folder}_${name} PROPERTIES
            RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
        target_link_libraries(${folder}_${name} PRIVATE ${libraries})
        add_test(NAME ${folder}_${name} COMMAND ${folder}_${name})
    endforeach()
endfunction()
