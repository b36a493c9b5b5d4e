lazzi_tests(lz_tactics)
