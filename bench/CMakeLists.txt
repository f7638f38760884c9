add_executable(q3kiln-accuracy accuracy.cpp)
target_link_libraries(q3kiln-accuracy PRIVATE q3kiln::light)
q3kiln_compile_options(q3kiln-accuracy)

find_package(benchmark REQUIRED)
add_executable(q3kiln-kernels kernels.cpp)
target_link_libraries(q3kiln-kernels PRIVATE q3kiln::light benchmark::benchmark)
target_compile_definitions(q3kiln-kernels PRIVATE Q3KILN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
q3kiln_compile_options(q3kiln-kernels)
