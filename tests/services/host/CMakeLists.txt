lazzi_tests(lz_host)
