add_compile_definitions(LAZZI_EVERYDAY="${CMAKE_CURRENT_SOURCE_DIR}/everyday")
lazzi_tests(lz_planner)
