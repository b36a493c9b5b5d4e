lazzi_library(lz_base PkgConfig::CMOCKA)
target_compile_definitions(lz_support PUBLIC
    LZ_PROJECT_DIR="${PROJECT_SOURCE_DIR}"
    LZ_PROGRAM="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lazzi")
