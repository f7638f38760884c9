# What `cmake --install` puts in place, in three components: program, mpi and libraries.

if(WIN32 AND Q3KILN_ARCHIVE)
    set(CMAKE_INSTALL_BINDIR .)
endif()
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(libraries core bsp light export)
foreach(name IN LISTS libraries)
    install(TARGETS q3kiln_${name} EXPORT q3kilnTargets COMPONENT libraries
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(DIRECTORY ${name}/include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} COMPONENT libraries)
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/q3kiln)
configure_file(cmake/q3kilnConfig.cmake.in package/q3kilnConfig.cmake @ONLY)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/q3kilnConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT q3kilnTargets NAMESPACE q3kiln:: DESTINATION ${package_folder} COMPONENT libraries)
install(FILES cmake/c_library.cmake ${PROJECT_BINARY_DIR}/package/q3kilnConfig.cmake
    ${PROJECT_BINARY_DIR}/package/q3kilnConfigVersion.cmake DESTINATION ${package_folder} COMPONENT libraries)

set(doc ${CMAKE_INSTALL_DATAROOTDIR}/doc)
install(FILES LICENSE DESTINATION ${doc}/libq3kiln-dev RENAME copyright COMPONENT libraries)
install(DIRECTORY examples DESTINATION ${doc}/libq3kiln-dev COMPONENT libraries)

if(NOT TARGET q3kiln)
    return()
endif()

# A library from outside the system's folders, such as a newer Assimp, is still found once the program is installed.
set_target_properties(q3kiln PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS q3kiln COMPONENT program)
install(FILES LICENSE DESTINATION ${doc}/q3kiln RENAME copyright COMPONENT program)
install(FILES README.md DESTINATION ${doc}/q3kiln COMPONENT program)
install(DIRECTORY docs DESTINATION ${doc}/q3kiln COMPONENT program)

# The program holds these itself. The copies are for other editors, and for reading.
install(DIRECTORY fgd export/engines DESTINATION ${CMAKE_INSTALL_DATADIR}/q3kiln COMPONENT program
    PATTERN __pycache__ EXCLUDE PATTERN *.fgd.in EXCLUDE PATTERN three EXCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/apps/q3kiln.fgd DESTINATION ${CMAKE_INSTALL_DATADIR}/q3kiln/fgd
    COMPONENT program OPTIONAL)
install(DIRECTORY ${PROJECT_BINARY_DIR}/export/engines/three DESTINATION ${CMAKE_INSTALL_DATADIR}/q3kiln/engines
    COMPONENT program)

# The licences of what is compiled into the program, where the build has them.
install(FILES node_modules/three/LICENSE DESTINATION ${doc}/q3kiln/licences RENAME three COMPONENT program OPTIONAL)
install(FILES licences/librequake DESTINATION ${doc}/q3kiln/licences COMPONENT program)
install(FILES licences/librequake DESTINATION ${doc}/libq3kiln-dev/licences COMPONENT libraries)
if(NOT Q3KILN_ARCHIVE)
    foreach(package libcli11-dev libeigen3-dev libfast-float-dev libglm-dev libstb-dev libtinygltf-dev
            libtomlplusplus-dev nlohmann-json3-dev)
        install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc}/q3kiln/licences RENAME ${package}
            COMPONENT program OPTIONAL)
    endforeach()
endif()

function(q3kiln_install_completion shell folder name)
    install(FILES ${PROJECT_BINARY_DIR}/apps/completion.${shell} DESTINATION ${CMAKE_INSTALL_DATADIR}/${folder}
        RENAME ${name} COMPONENT program OPTIONAL)
endfunction()
q3kiln_install_completion(bash bash-completion/completions q3kiln)
q3kiln_install_completion(fish fish/vendor_completions.d q3kiln.fish)
q3kiln_install_completion(zsh zsh/site-functions _q3kiln)

if(TARGET q3kiln-mpi)
    set_target_properties(q3kiln-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS q3kiln-mpi COMPONENT mpi OPTIONAL)
    install(FILES LICENSE DESTINATION ${doc}/q3kiln-mpi RENAME copyright COMPONENT mpi)
endif()
