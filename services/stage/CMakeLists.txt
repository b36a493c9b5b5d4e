find_package(Threads REQUIRED)
lazzi_library(lz_bus PkgConfig::SODIUM PkgConfig::SQLITE Threads::Threads)
