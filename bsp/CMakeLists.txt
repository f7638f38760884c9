q3kiln_library(bsp)
target_link_libraries(q3kiln_bsp PUBLIC q3kiln::core)
