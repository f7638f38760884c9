find_package(assimp REQUIRED)
find_package(ZLIB REQUIRED)
# libzip's own CMake package fails on Debian unless its command-line tools are installed too. A static libzip needs zlib.
q3kiln_find_c_library(zip zip.h)
# Only its headers are used, so a program that links the library needs nothing of it.
find_path(Q3KILN_toml_INCLUDE_DIR toml++/toml.h REQUIRED)

q3kiln_library(bsp)
target_include_directories(q3kiln_bsp SYSTEM PRIVATE ${Q3KILN_toml_INCLUDE_DIR})
target_link_libraries(q3kiln_bsp PUBLIC q3kiln::core PRIVATE assimp::assimp q3kiln::deflate q3kiln::zip ZLIB::ZLIB)
q3kiln_kernels(vis/flow.cpp vis/rough_flood.cpp)
