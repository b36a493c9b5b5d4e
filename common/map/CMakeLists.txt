lazzi_library(lz_base)
