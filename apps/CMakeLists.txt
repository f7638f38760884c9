find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

q3kiln_library(apps)
target_link_libraries(q3kiln_apps
    PUBLIC q3kiln::light q3kiln::export PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json q3kiln::nettle)
target_compile_definitions(q3kiln_apps PRIVATE Q3KILN_VERSION="${PROJECT_VERSION}")
q3kiln_embed(q3kiln_apps editorFiles FOLDER ${PROJECT_SOURCE_DIR}/fgd FILES GameConfig.cfg q3kiln.fgd)
q3kiln_embed(q3kiln_apps costsPageFiles FOLDER ${CMAKE_CURRENT_SOURCE_DIR}/costs/page FILES costs.html costs.css costs.js)
include(${PROJECT_SOURCE_DIR}/cmake/viewer.cmake)

add_executable(q3kiln main.cpp)
target_link_libraries(q3kiln PRIVATE q3kiln::apps)
q3kiln_compile_options(q3kiln)
if(MINGW)
    target_link_options(q3kiln PRIVATE -municode)
endif()
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    foreach(shell bash fish zsh)
        add_custom_command(TARGET q3kiln POST_BUILD COMMAND q3kiln completion ${shell} > completion.${shell} VERBATIM)
    endforeach()
endif()

add_subdirectory(mpi)
