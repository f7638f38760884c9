# Makes the target q3kiln::<name> for a C library that has no usable CMake package. The installed package calls this too,
# so that it holds no path of the machine that built it.
function(q3kiln_find_c_library name header)
    if(TARGET q3kiln::${name})
        return()
    endif()
    find_path(Q3KILN_${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(Q3KILN_${name}_LIBRARY NAMES ${name} lib${name} ${name}static REQUIRED)
    add_library(q3kiln::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(q3kiln::${name} PROPERTIES
        IMPORTED_LOCATION ${Q3KILN_${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Q3KILN_${name}_INCLUDE_DIR})
endfunction()

# Makes q3kiln::tinyexr. Debian and vcpkg give the target different names.
function(q3kiln_find_tinyexr)
    if(TARGET q3kiln::tinyexr)
        return()
    endif()
    find_package(ZLIB REQUIRED)
    find_package(tinyexr CONFIG REQUIRED)
    add_library(q3kiln::tinyexr INTERFACE IMPORTED)
    foreach(name tinyexr::tinyexr unofficial::tinyexr::tinyexr)
        if(TARGET ${name})
            target_link_libraries(q3kiln::tinyexr INTERFACE ${name})
        endif()
    endforeach()
endfunction()
