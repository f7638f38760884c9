# A Debian package for each component, so that only those who ask for q3kiln-mpi get Open MPI.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The q3kiln authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler, light baker and glTF exporter for Quake 3 maps")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/deb)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME q3kiln)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "q3kiln-mpi, xdg-utils")
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Compiles a TrenchBroom map to a lit Quake 3 BSP, exports BSPs as glTF with\nlightmaps, and shows them in a browser.")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME q3kiln-mpi)
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "q3kiln (= ${PROJECT_VERSION}), openmpi-bin")
set(CPACK_DEBIAN_MPI_DESCRIPTION "Spreads vis and light over several machines, with Open MPI.")

set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libq3kiln-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS
    libassimp-dev libdeflate-dev libfmt-dev libglm-dev libmeshoptimizer-dev libtbb-dev libtinyexr-dev
    libsquish-dev libwebp-dev libzip-dev nlohmann-json3-dev)
list(JOIN CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS ", " CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION "The static libraries, their headers and their CMake package.")

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

include(CPack)
