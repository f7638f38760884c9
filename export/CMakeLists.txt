find_package(TinyGLTF REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(STB_RECT_PACK_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)

q3kiln_library(export)
target_include_directories(q3kiln_export SYSTEM PRIVATE ${STB_RECT_PACK_DIR})
target_link_libraries(q3kiln_export PUBLIC q3kiln::bsp PRIVATE TinyGLTF::TinyGLTF nlohmann_json::nlohmann_json)
