add_executable(q3kiln-accuracy accuracy.cpp)
target_link_libraries(q3kiln-accuracy PRIVATE q3kiln::light)
q3kiln_compile_options(q3kiln-accuracy)
