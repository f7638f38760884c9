q3kiln_library(light)
target_link_libraries(q3kiln_light PUBLIC q3kiln::bsp)
# Lets loops over lanes become vector code even where they branch.
q3kiln_gnu_options(q3kiln_light -fno-trapping-math)
q3kiln_kernels(baker/direct/direct.cpp baker/direct/light_sampling.cpp baker/direct/shadows.cpp baker/indirect/gather.cpp
    baker/rays/traversal.cpp baker/solve/volume_light.cpp baker/direct/candidates.cpp baker/indirect/reflectors.cpp
    baker/scene/solids.cpp)
