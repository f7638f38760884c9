find_package(embree REQUIRED)

q3kiln_library(light)
target_link_libraries(q3kiln_light PUBLIC q3kiln::bsp PRIVATE embree)
target_compile_definitions(q3kiln_light PRIVATE Q3KILN_EMBREE_VERSION=${embree_VERSION_MAJOR})
if(NOT MSVC)
    # Lets loops over lanes become vector code even where they branch.
    target_compile_options(q3kiln_light PRIVATE -fno-trapping-math)
endif()
