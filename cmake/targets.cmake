# Options that g++ and Clang share. clang-cl takes them behind a prefix.
function(q3kiln_gnu_options target)
    if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
        return()
    elseif(MSVC)
        list(TRANSFORM ARGN PREPEND /clang:)
    endif()
    target_compile_options(${target} PRIVATE ${ARGN})
endfunction()

function(q3kiln_compile_options target)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    if(MSVC)
        # The warnings left out are of conversions between numbers, of names that hide others, and of padding.
        target_compile_options(${target} PRIVATE /W4 /wd4244 /wd4267 /wd4305 /wd4324 /wd4456 /wd4457 /wd4458 /utf-8 /bigobj
            $<$<BOOL:${Q3KILN_WERROR}>:/WX>)
        target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS NOMINMAX)
    else()
        target_compile_options(${target} PRIVATE -Wall -Wextra $<$<CONFIG:Release>:-O2> $<$<BOOL:${Q3KILN_WERROR}>:-Werror>)
    endif()
    # Without contraction, a sum gives the same bits whichever instructions the compiler picks.
    q3kiln_gnu_options(${target} -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno -fsigned-char)
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # It can give two arrays that are both in use one place on the stack (its bug 90348).
        target_compile_options(${target} PRIVATE -fstack-reuse=none)
    else()
        # Clang warns of a call inside the stable_sort of g++ 12's library.
        q3kiln_gnu_options(${target} -Wno-error=deprecated-declarations)
    endif()
    if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        # For Windows, g++ puts AVX values on the stack as if it were aligned for them (its bug 54412).
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wa,-muse-unaligned-vector-move,-mbig-obj>)
    endif()
endfunction()

# For the sources that call vectorised(). Clang flattens only a kernel's own calls, and a deeper one that it leaves
# alone would run with SSE2.
function(q3kiln_kernels)
    if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
        set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -mllvm -inline-threshold=3000)
    endif()
endfunction()

# A program whose main calls startProgram.
function(q3kiln_program target)
    q3kiln_compile_options(${target})
    if(MSVC)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core/platform/windows/program.manifest)
    elseif(WIN32)
        target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core/platform/windows/program.rc)
    endif()
    if(WIN32)
        # The stack that Linux gives.
        target_link_options(${target} PRIVATE "$<IF:$<BOOL:${MSVC}>,/STACK:8388608,LINKER:--stack=8388608>")
    endif()
endfunction()

# Precompiles the headers that most files include, and any others that are named. None is our own, so that an edit
# rebuilds no more than it must. fmt is left out: its pragmas leave __OPTIMIZE__ set in an unoptimised build.
function(q3kiln_precompile target)
    if(Q3KILN_PCH)
        target_precompile_headers(${target} PRIVATE
            <algorithm> <array> <atomic> <bit> <cmath> <cstdint> <filesystem> <functional> <limits> <map> <memory>
            <mutex> <numbers> <numeric> <optional> <set> <span> <stdexcept> <string> <string_view> <unordered_map>
            <variant> <vector> <glm/common.hpp> <glm/geometric.hpp> <glm/vec2.hpp> <glm/vec3.hpp>
            <glm/vec4.hpp> ${ARGN})
    endif()
endfunction()

# Makes the library q3kiln_<name> from every source below the current folder.
#
# Its public headers lie in include/, and are included as "q3kiln/<name>/...". Every other header is included by its
# path from the repository's root, which a project that links the library does not search.
function(q3kiln_library name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "main\\.cpp$|/apps/mpi/[^/]*$")
    if(WIN32)
        list(FILTER sources EXCLUDE REGEX "/platform/posix/[^/]*$")
    else()
        list(FILTER sources EXCLUDE REGEX "/platform/windows/[^/]*$")
    endif()
    add_library(q3kiln_${name} STATIC ${sources})
    add_library(q3kiln::${name} ALIAS q3kiln_${name})
    set_target_properties(q3kiln_${name} PROPERTIES EXPORT_NAME ${name})
    # Another project builds only the libraries that it links.
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT Q3KILN_INSTALL)
        set_target_properties(q3kiln_${name} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    target_include_directories(q3kiln_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
    target_compile_features(q3kiln_${name} PUBLIC cxx_std_20)
    q3kiln_compile_options(q3kiln_${name})
    q3kiln_precompile(q3kiln_${name})
endfunction()
