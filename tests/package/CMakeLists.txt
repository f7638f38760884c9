# Never built: it gives the linter the examples' flags.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp headers/*.cpp released_examples/*.cpp)
add_library(examples OBJECT EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples PRIVATE q3kiln::light q3kiln::export)
q3kiln_compile_options(examples)

find_package(Python3 3.9 COMPONENTS Interpreter)
if(NOT Q3KILN_INSTALL OR NOT Python3_FOUND OR NOT EXISTS /etc/debian_version)
    message(STATUS "The packages will not be tested: that needs Debian, Python and Q3KILN_INSTALL")
    return()
endif()

foreach(name Installed Debian FromGit)
    add_test(NAME Package.${name} COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py ${name})
    set_tests_properties(Package.${name} PROPERTIES LABELS package
        ENVIRONMENT "Q3KILN_BUILD=${PROJECT_BINARY_DIR};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
add_test(NAME Package.Archive COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/archive_test.py ${PROJECT_BINARY_DIR})
# Each writes the list of installed files into the build folder.
set_tests_properties(Package.Archive Package.Installed Package.Debian PROPERTIES RESOURCE_LOCK install)
# The longest test starts first.
set_tests_properties(Package.FromGit PROPERTIES COST 100)
