#define TINYGLTF_IMPLEMENTATION
#include "export/gltf/tinygltf.h"
