# A script for CPack: arranges the installed files as Debian has them, before they are packed.
set(share "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}/share")
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
file(COPY_FILE "${share}/doc/lazzi/LICENSE" "${share}/doc/lazzi/copyright")
if(EXISTS "${share}/man/man1/lazzi.1")
    execute_process(COMMAND gzip -9n "${share}/man/man1/lazzi.1" COMMAND_ERROR_IS_FATAL ANY)
endif()
file(GLOB_RECURSE archive "${CPACK_TEMPORARY_DIRECTORY}/liblazzi.a")
execute_process(COMMAND strip --strip-debug "${archive}" COMMAND_ERROR_IS_FATAL ANY)
