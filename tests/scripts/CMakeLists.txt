find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME Scripts.CheckIncludes COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_includes_test.py)
endif()
