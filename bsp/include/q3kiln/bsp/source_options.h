#pragma once

namespace q3kiln {

/// What the level's own numbers are multiplied by, and how they are read.
struct SourceOptions {
    float pointScale = 1;
    float spotScale = 1;
    float linearScale = 1;
    float areaScale = 1;
    float skyScale = 1;
    float backsplashScale = 1;
    float backsplashDistance = 23;
    float extraDistance = 0;
    bool halfLambert = false;
    /// Lights are linear unless a flag says otherwise, as in the Wolfenstein games.
    bool linearByDefault = false;
    bool sunOnly = false;
    /// Any sky face lets in the light of every sky shader.
    bool oneSky = false;
    bool srgbColours = false;
    bool srgbTextures = false;
    bool styles = true;
    /// A map in which nothing gives light gets a sky and a sun, or a fill if it is closed.
    bool defaultLight = false;
    bool operator==(const SourceOptions&) const = default;
};

} // namespace q3kiln
