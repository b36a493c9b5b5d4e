lazzi_library(lz_host m)
