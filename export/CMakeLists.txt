q3kiln_library(export)
target_link_libraries(q3kiln_export PUBLIC q3kiln::bsp)
