lazzi_library(lz_host)

include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
file(GLOB template CONFIGURE_DEPENDS "template/*")
lazzi_embed(lz_author lz_template_files ${template})
