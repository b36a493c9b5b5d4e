lazzi_library(lz_facts lz_map)

include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
file(GLOB library CONFIGURE_DEPENDS "library/*")
lazzi_embed(lz_story lz_library_files ${library})
