lazzi_library(lz_bus)
