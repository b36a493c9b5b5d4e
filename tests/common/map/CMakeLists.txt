lazzi_tests(lz_map)
