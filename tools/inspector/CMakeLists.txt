include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
lazzi_library(lz_host lz_monitor)
file(GLOB page CONFIGURE_DEPENDS "page/*")
lazzi_embed(lz_inspector lz_inspector_page ${page})
