find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, so optimising the tests themselves would only slow the build.
function(q3kiln_test_options target)
    q3kiln_compile_options(${target})
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE -O0)
    endif()
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC q3kiln::bsp GTest::gmock GTest::gtest_main nlohmann_json::nlohmann_json)
target_compile_definitions(test_support PUBLIC Q3KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
q3kiln_test_options(test_support)

foreach(folder core bsp light export apps)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(sources)
        add_executable(test_${folder} ${sources})
        target_link_libraries(test_${folder} PRIVATE q3kiln::${folder} test_support)
        q3kiln_test_options(test_${folder})
        gtest_discover_tests(test_${folder} DISCOVERY_MODE PRE_TEST)
    endif()
endforeach()

find_package(tinyexr REQUIRED)
target_link_libraries(test_export PRIVATE tinyexr::tinyexr)

if(TARGET q3kiln-mpi)
    add_executable(test_mpi mpi/mpi_test.cpp)
    add_dependencies(test_mpi q3kiln-mpi)
    target_link_libraries(test_mpi PRIVATE q3kiln::apps test_support)
    target_compile_definitions(test_mpi
        PRIVATE Q3KILN_MPI="$<TARGET_FILE:q3kiln-mpi>" Q3KILN_MPIRUN="${MPIEXEC_EXECUTABLE}")
    q3kiln_test_options(test_mpi)
    gtest_discover_tests(test_mpi DISCOVERY_MODE PRE_TEST)
endif()

add_subdirectory(engines)
