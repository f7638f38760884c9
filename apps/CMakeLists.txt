find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

q3kiln_library(apps)
target_link_libraries(q3kiln_apps
    PUBLIC q3kiln::light q3kiln::export PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(q3kiln_apps PRIVATE Q3KILN_VERSION="${PROJECT_VERSION}")
q3kiln_embed(q3kiln_apps editorFiles FOLDER ${PROJECT_SOURCE_DIR}/fgd FILES GameConfig.cfg q3kiln.fgd.in)
q3kiln_embed(q3kiln_apps costsPageFiles FOLDER ${CMAKE_CURRENT_SOURCE_DIR}/costs/page FILES costs.html costs.css costs.js)
include(${PROJECT_SOURCE_DIR}/cmake/viewer.cmake)

add_executable(q3kiln main.cpp)
target_link_libraries(q3kiln PRIVATE q3kiln::apps)
q3kiln_program(q3kiln)
if(UNIX AND NOT CMAKE_CROSSCOMPILING)
    foreach(shell bash fish zsh)
        add_custom_command(TARGET q3kiln POST_BUILD COMMAND q3kiln completion ${shell} > completion.${shell} VERBATIM)
    endforeach()
endif()
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    add_custom_command(TARGET q3kiln POST_BUILD COMMAND q3kiln reference fgd > q3kiln.fgd VERBATIM)
endif()

add_subdirectory(mpi)
