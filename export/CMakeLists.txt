find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
q3kiln_find_tinyexr()
find_path(Q3KILN_tinygltf_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_path(STB_RECT_PACK_DIR stb_rect_pack.h PATH_SUFFIXES stb REQUIRED)

q3kiln_library(export)
target_include_directories(q3kiln_export SYSTEM PRIVATE ${STB_RECT_PACK_DIR} ${Q3KILN_tinygltf_INCLUDE_DIR})
target_link_libraries(q3kiln_export PUBLIC q3kiln::bsp
    PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json q3kiln::tinyexr)

# What each engine gets is gathered in the build folder: its scripts as they are, but three.js's modules as one file.
set(engines ${CMAKE_CURRENT_BINARY_DIR}/engines)
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/engines engines/*)
list(FILTER scripts EXCLUDE REGEX "^three/|(^|/)(\\.|__pycache__/|node_modules/)")
foreach(script IN LISTS scripts)
    configure_file(engines/${script} ${engines}/${script} COPYONLY)
endforeach()
file(GLOB modules CONFIGURE_DEPENDS engines/three/*.js)
set(bundle ${PROJECT_SOURCE_DIR}/cmake/bundle.cmake)
add_custom_command(OUTPUT ${engines}/three/q3kiln.js DEPENDS ${modules} ${bundle} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DENTRY=${CMAKE_CURRENT_SOURCE_DIR}/engines/three/q3kiln.js
            -DOUTPUT=${engines}/three/q3kiln.js -P ${bundle})
q3kiln_embed(q3kiln_export engineFiles FOLDER ${engines} FILES ${scripts} three/q3kiln.js)
