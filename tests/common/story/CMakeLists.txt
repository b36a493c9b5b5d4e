lazzi_tests(lz_story)
