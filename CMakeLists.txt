cmake_minimum_required(VERSION 3.22)
project(q3kiln VERSION 0.1.0 LANGUAGES C CXX)

option(Q3KILN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(Q3KILN_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(bsp)
add_subdirectory(light)
add_subdirectory(export)
add_subdirectory(apps)

if(Q3KILN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
