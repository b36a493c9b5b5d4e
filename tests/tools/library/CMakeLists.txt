lazzi_tests(lazzi_shared)
