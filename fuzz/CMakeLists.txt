# The tests link these too, to replay the seeds and the damaged inputs.
add_library(fuzz_targets STATIC memory_game.cpp seeds.cpp targets.cpp texture_targets.cpp)
target_compile_definitions(fuzz_targets PRIVATE Q3KILN_FUZZ_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(fuzz_targets PUBLIC q3kiln::bsp)
q3kiln_compile_options(fuzz_targets)

# Only libFuzzer has a main for this. Other builds just compile it. It needs POSIX signals.
if(WIN32)
    return()
endif()
if(Q3KILN_FUZZ)
    add_executable(fuzzer fuzzer.cpp)
else()
    add_library(fuzzer OBJECT fuzzer.cpp)
endif()
target_link_libraries(fuzzer PRIVATE fuzz_targets)
q3kiln_compile_options(fuzzer)
