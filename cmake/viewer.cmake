# Gives q3kiln_apps the two optional parts of `q3kiln view`: cpp-httplib, and the page, which is bundled from the npm
# packages that `npm ci` has installed. Without either, the command says what is missing.

find_package(httplib CONFIG QUIET)
find_package(PkgConfig QUIET)
if(NOT httplib_FOUND AND PKG_CONFIG_FOUND)
    pkg_check_modules(CPP_HTTPLIB QUIET IMPORTED_TARGET GLOBAL cpp-httplib)
endif()
if(httplib_FOUND OR CPP_HTTPLIB_FOUND)
    target_link_libraries(q3kiln_apps PRIVATE $<IF:$<BOOL:${httplib_FOUND}>,httplib::httplib,PkgConfig::CPP_HTTPLIB>)
    target_compile_definitions(q3kiln_apps PRIVATE Q3KILN_HAS_HTTPLIB)
else()
    message(WARNING "q3kiln view will not work: cpp-httplib was not found")
endif()

find_program(NODE_PROGRAM node)
set(packages ${PROJECT_SOURCE_DIR}/node_modules)
if(NODE_PROGRAM AND EXISTS ${packages}/esbuild AND EXISTS ${packages}/three)
    set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
    set(page_files index.html viewer.css viewer.js)
    list(TRANSFORM page_files PREPEND ${page}/ OUTPUT_VARIABLE page_paths)
    file(GLOB page_sources CONFIGURE_DEPENDS viewer/page/* ${PROJECT_SOURCE_DIR}/export/engines/three/*.js)
    add_custom_command(OUTPUT ${page_paths} DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/package-lock.json VERBATIM
        COMMAND ${NODE_PROGRAM} ${PROJECT_SOURCE_DIR}/apps/viewer/page/bundle.js ${page})
    q3kiln_embed(q3kiln_apps pageFiles FOLDER ${page} FILES ${page_files})
else()
    set_source_files_properties(viewer/server/run_viewer.cpp PROPERTIES COMPILE_DEFINITIONS Q3KILN_NO_PAGE)
    message(WARNING "q3kiln view will not work: run `npm ci` in ${PROJECT_SOURCE_DIR}, then configure again")
endif()
