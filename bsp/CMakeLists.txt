find_package(assimp REQUIRED)
q3kiln_find_c_library(nettle nettle/md4.h)
# libzip's own CMake package fails on Debian unless its command-line tools are installed too.
q3kiln_find_c_library(zip zip.h)
# Only its headers are used, so a program that links the library needs nothing of it.
find_path(Q3KILN_toml_INCLUDE_DIR toml++/toml.h REQUIRED)

q3kiln_library(bsp)
target_include_directories(q3kiln_bsp SYSTEM PRIVATE ${Q3KILN_toml_INCLUDE_DIR})
target_link_libraries(q3kiln_bsp PUBLIC q3kiln::core PRIVATE assimp::assimp q3kiln::deflate q3kiln::nettle q3kiln::zip)
