find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(LIBDEFLATE_INCLUDE_DIR libdeflate.h REQUIRED)
find_library(LIBDEFLATE_LIBRARY NAMES deflate libdeflate REQUIRED)

q3kiln_library(core)
target_include_directories(q3kiln_core SYSTEM
    PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${STB_INCLUDE_DIR} ${LIBDEFLATE_INCLUDE_DIR})
target_link_libraries(q3kiln_core PUBLIC glm::glm fmt::fmt PRIVATE TBB::tbb ${LIBDEFLATE_LIBRARY})
