lazzi_library(lz_story PkgConfig::MSGPACK PkgConfig::JANSSON)
