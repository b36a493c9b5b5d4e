lazzi_tests(lz_argument)
