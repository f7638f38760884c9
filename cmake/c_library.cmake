# Makes the target q3kiln::<name> for a C library that has no usable CMake package. The installed package calls this too,
# so that it holds no path of the machine that built it.
function(q3kiln_find_c_library name header)
    if(TARGET q3kiln::${name})
        return()
    endif()
    find_path(Q3KILN_${name}_INCLUDE_DIR ${header} REQUIRED)
    find_library(Q3KILN_${name}_LIBRARY NAMES ${name} lib${name} REQUIRED)
    add_library(q3kiln::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(q3kiln::${name} PROPERTIES
        IMPORTED_LOCATION ${Q3KILN_${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${Q3KILN_${name}_INCLUDE_DIR})
endfunction()
