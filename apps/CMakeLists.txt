q3kiln_library(apps)
target_link_libraries(q3kiln_apps PUBLIC q3kiln::light q3kiln::export)

add_executable(q3kiln main.cpp)
target_link_libraries(q3kiln PRIVATE q3kiln::apps)
q3kiln_compile_options(q3kiln)
