# Linux, with this machine's compiler.

include(${CMAKE_CURRENT_LIST_DIR}/static.cmake)
