lazzi_library(lz_load lz_civetweb)
