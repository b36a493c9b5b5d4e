file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.c")
add_executable(lazzi ${sources})
target_link_libraries(lazzi PRIVATE
    lz_author lz_host lz_inspector lz_load lz_monitor PkgConfig::EDIT)

include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
file(GLOB scripts CONFIGURE_DEPENDS "help/scripts/*")
lazzi_embed(lazzi lz_completion_scripts ${scripts})

# The program finds the shipped stories by a path from its own folder, so an installation can be
# moved. In the build a link stands in for them.
file(RELATIVE_PATH stories "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/lazzi")
set_source_files_properties(shipped.c PROPERTIES
    COMPILE_DEFINITIONS "LAZZI_STORIES_FROM_PROGRAM=\"${stories}\"")
cmake_path(ABSOLUTE_PATH stories BASE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" NORMALIZE)
cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${stories}" is_in_build)
if(is_in_build)
    cmake_path(GET stories PARENT_PATH parent)
    file(MAKE_DIRECTORY "${parent}")
    file(REAL_PATH "${parent}" parent)
    file(RELATIVE_PATH configs "${parent}" "${PROJECT_SOURCE_DIR}/configs")
    file(CREATE_LINK "${configs}" "${stories}" SYMBOLIC)
endif()

if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT lazzi.1 COMMAND lazzi help --man > lazzi.1 DEPENDS lazzi)
    add_custom_target(lazzi_manual ALL DEPENDS lazzi.1)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/lazzi.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
endif()

set(data "${CMAKE_INSTALL_DATADIR}")
install(TARGETS lazzi)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/configs/" DESTINATION "${data}/lazzi")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" TYPE DOC)
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/LICENSE" TYPE DOC)
install(FILES help/scripts/lazzi.bash DESTINATION "${data}/bash-completion/completions" RENAME lazzi)
install(FILES help/scripts/lazzi.zsh DESTINATION "${data}/zsh/site-functions" RENAME _lazzi)
install(FILES help/scripts/lazzi.fish DESTINATION "${data}/fish/vendor_completions.d")
