find_package(TinyGLTF REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tinyexr REQUIRED)
find_path(STB_RECT_PACK_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)

q3kiln_library(export)
target_include_directories(q3kiln_export SYSTEM PRIVATE ${STB_RECT_PACK_DIR})
target_link_libraries(q3kiln_export PUBLIC q3kiln::bsp
    PRIVATE TinyGLTF::TinyGLTF meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json tinyexr::tinyexr)

set(engines ${CMAKE_CURRENT_SOURCE_DIR}/engines)
file(GLOB_RECURSE engine_files CONFIGURE_DEPENDS RELATIVE ${engines} ${engines}/*)
list(FILTER engine_files EXCLUDE REGEX "(^|/)(\\.|__pycache__/|node_modules/)")
q3kiln_embed(q3kiln_export engineFiles FOLDER ${engines} FILES ${engine_files})
