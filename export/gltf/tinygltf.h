#pragma once

// Some systems have only tinygltf's header, so it is compiled here. Under another name, it cannot clash with a copy
// that a host links.
#define tinygltf q3kiln_tinygltf
#define TINYGLTF_NO_STB_IMAGE
#define TINYGLTF_NO_STB_IMAGE_WRITE
#define TINYGLTF_NO_EXTERNAL_IMAGE
#define TINYGLTF_NO_INCLUDE_JSON

#include <nlohmann/json.hpp>

#include <tiny_gltf.h>
