lazzi_tests(lz_facts)
