lazzi_library(lz_bus PkgConfig::LUA)
