find_package(embree REQUIRED)

q3kiln_library(light)
target_link_libraries(q3kiln_light PUBLIC q3kiln::bsp PRIVATE embree)
