find_package(Python3 3.9 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME Released.Outputs
        COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/outputs_test.py $<TARGET_FILE:q3kiln>)
endif()
