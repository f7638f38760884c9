# What the toolchains share: a program is one file, linked only with what scripts/libraries.sh has built in
# Q3KILN_LIBRARIES.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES Q3KILN_LIBRARIES)
set(CMAKE_FIND_ROOT_PATH ${Q3KILN_LIBRARIES})
set(CMAKE_PREFIX_PATH /usr)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT -static)
set(CMAKE_DISABLE_FIND_PACKAGE_MPI ON)
