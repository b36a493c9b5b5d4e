lazzi_tests(lz_planner)
