lazzi_tests(lz_load)
