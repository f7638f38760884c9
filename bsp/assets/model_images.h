#pragma once

#include "bsp/assets/file_system.h"

namespace q3kiln {

/// Offers the images inside the models among `files` as files beside them: models/jar.glb-image0.png, and
/// models/jar.glb-colour80ff00.png for a material that is one colour. A model is read when its first image is asked
/// for. `files` must outlive it, and stay where it is.
std::unique_ptr<FileSource> openModelImages(const FileSystem& files, const AssetOptions& options);

} // namespace q3kiln
