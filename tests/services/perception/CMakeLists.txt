lazzi_tests(lz_perception)
