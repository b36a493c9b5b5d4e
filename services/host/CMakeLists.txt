find_package(Threads REQUIRED)
lazzi_library(lz_stage lz_world lz_perception lz_director lz_mind lz_tactics lz_argument lz_planner
    PkgConfig::YAML Threads::Threads)
