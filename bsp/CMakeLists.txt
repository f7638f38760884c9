q3kiln_library(bsp)
target_link_libraries(q3kiln_bsp PUBLIC q3kiln::core)

# libzip's own CMake package fails on Debian unless its command-line tools are installed too.
find_path(LIBZIP_INCLUDE_DIR zip.h REQUIRED)
find_library(LIBZIP_LIBRARY NAMES zip libzip REQUIRED)
target_include_directories(q3kiln_bsp SYSTEM PRIVATE ${LIBZIP_INCLUDE_DIR} ${LIBDEFLATE_INCLUDE_DIR})
target_link_libraries(q3kiln_bsp PRIVATE ${LIBZIP_LIBRARY} ${LIBDEFLATE_LIBRARY})

find_package(assimp REQUIRED)
target_link_libraries(q3kiln_bsp PRIVATE assimp::assimp)

find_path(NETTLE_INCLUDE_DIR nettle/md4.h REQUIRED)
find_library(NETTLE_LIBRARY NAMES nettle libnettle REQUIRED)
target_include_directories(q3kiln_bsp SYSTEM PRIVATE ${NETTLE_INCLUDE_DIR})
target_link_libraries(q3kiln_bsp PRIVATE ${NETTLE_LIBRARY})
