cmake_minimum_required(VERSION 3.22)
project(q3kiln_examples LANGUAGES CXX)

set(Q3KILN_GIT_URL "" CACHE STRING "Build q3kiln from this repository, in place of an installed one")

if(Q3KILN_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(q3kiln GIT_REPOSITORY ${Q3KILN_GIT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(q3kiln)
else()
    find_package(q3kiln 0.1 REQUIRED)
endif()

add_executable(census census.cpp)
target_link_libraries(census PRIVATE q3kiln::bsp)

add_executable(bake bake.cpp)
target_link_libraries(bake PRIVATE q3kiln::light q3kiln::export)

find_package(assimp REQUIRED)
add_executable(bake_mesh bake_mesh.cpp)
target_link_libraries(bake_mesh PRIVATE q3kiln::light assimp::assimp)
