lazzi_library(lz_facts)
