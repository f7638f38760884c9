find_package(Eigen3 REQUIRED NO_MODULE)
find_package(glm REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
q3kiln_find_c_library(deflate libdeflate.h)
q3kiln_find_c_library(webp webp/decode.h)

q3kiln_library(core)
target_include_directories(q3kiln_core SYSTEM PRIVATE ${FAST_FLOAT_INCLUDE_DIR} ${STB_INCLUDE_DIR})
target_link_libraries(q3kiln_core PUBLIC glm::glm fmt::fmt PRIVATE TBB::tbb q3kiln::deflate q3kiln::webp)
# Eigen is only headers, so a program that links the installed library does not need it.
target_link_libraries(q3kiln_core PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
