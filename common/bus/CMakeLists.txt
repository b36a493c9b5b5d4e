lazzi_library(lz_wire PkgConfig::ZMQ)
