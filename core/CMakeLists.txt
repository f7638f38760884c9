find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)

q3kiln_library(core)
target_link_libraries(q3kiln_core PUBLIC glm::glm fmt::fmt PRIVATE TBB::tbb)
