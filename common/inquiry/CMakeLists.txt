lazzi_library(lz_wire)
