lazzi_tests(lz_base)
