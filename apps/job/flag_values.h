#pragma once

#include <string>

namespace q3kiln {

/// The values that a numeric option may take, ends included. Both forms of the command line use the same ones.
struct Range {
    double min = 0;
    double max = 0;
};

constexpr Range kThreadsRange{0, 1024};
constexpr Range kSampleSizeRange{0.25, 4096};
constexpr Range kSampleScaleRange{0.01, 256};
constexpr Range kSupersamplingRange{1, 8};
constexpr Range kBouncesRange{0, 256};
constexpr Range kScaleRange{0, 10000};
constexpr Range kDivisorRange{0.01, 100};
constexpr Range kDistanceRange{0, 1000000};
constexpr Range kDirtDepthRange{1, 1000000};
constexpr Range kFractionRange{0, 1};
constexpr Range kAmbientDirectionalityRange{-1, 1};
constexpr Range kLevelsRange{0, 255};
constexpr Range kContrastRange{-255, 255};
constexpr Range kSaturationRange{-100, 100};
constexpr Range kPageSizeRange{32, 8192};
constexpr Range kChartPaddingRange{0, 8};
constexpr Range kAngleRange{0, 180};
constexpr Range kPatchStepRange{0.1, 1024};
constexpr Range kClipDepthRange{0.125, 1024};
constexpr Range kSurfaceVerticesRange{4, 1e8};
constexpr Range kSurfaceIndicesRange{12, 1e8};

/// The number that `text` spells. Throws UsageError, worded to follow the option's name.
double numberValue(const std::string& text);

} // namespace q3kiln
