file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
add_executable(lazzi ${sources})
target_link_libraries(lazzi PRIVATE lz_author lz_host lz_inspector lz_load lz_monitor PkgConfig::EDIT)
set_source_files_properties(bench_flags.c PROPERTIES
    COMPILE_DEFINITIONS "LAZZI_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\"")
install(TARGETS lazzi)
