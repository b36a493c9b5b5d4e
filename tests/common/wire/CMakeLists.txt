lazzi_tests(lz_wire)
