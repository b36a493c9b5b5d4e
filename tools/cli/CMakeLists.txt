file(GLOB sources CONFIGURE_DEPENDS "*.c")
add_executable(lazzi ${sources})
target_link_libraries(lazzi PRIVATE lz_host)
