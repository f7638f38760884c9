find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME Docs.Check
        COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/check_docs.py $<TARGET_FILE:q3kiln>)
    add_test(NAME Docs.Checker COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/checker_test.py)
    add_test(NAME Docs.Guides
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/guides_test.py $<TARGET_FILE:q3kiln>)
endif()
