// Quake multiplies and filters encoded values. So textures are sampled undecoded, every colour in these shaders is
// encoded, and only the result is made linear, for three.js to go on with.

export const COMMON_GLSL = /* glsl */ `
vec3 quakeEncode(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, step(linear, vec3(0.0031308)));
}
#if defined(USE_COLOR) || defined(USE_COLOR_ALPHA) || defined(USE_INSTANCING_COLOR) || defined(USE_BATCHING_COLOR)
    #define QUAKE_COLOURS
#endif
#ifdef QUAKE_GRID
    varying vec3 vGridCell;
#endif
#if defined(QUAKE_GRID) || defined(QUAKE_PROBES)
    #define QUAKE_NORMAL
    varying vec3 vRootNormal;
#endif
`;

export const VERTEX_HEAD = /* glsl */ `
uniform float quakeLightGain;
uniform mat4 gridCellFromView;
uniform mat3 rootNormalFromView;
`;

export const VERTEX_NORMAL = /* glsl */ `
#if defined(QUAKE_NORMAL) && !defined(USE_ENVMAP) && !defined(USE_SKINNING)
    #include <beginnormal_vertex>
    #include <morphnormal_vertex>
    #include <defaultnormal_vertex>
#endif
`;

export const VERTEX_END = /* glsl */ `
#ifdef QUAKE_COLOURS
    vColor.rgb = quakeEncode(vColor.rgb * quakeLightGain);
#endif
#ifdef QUAKE_GRID
    vGridCell = (gridCellFromView * mvPosition).xyz;
#endif
#ifdef QUAKE_NORMAL
    vRootNormal = rootNormalFromView * transformedNormal;
#endif
`;

export const FRAGMENT_HEAD = /* glsl */ `
uniform float quakeLightGain;
uniform float quakeDisplayGain;
uniform bool quakeShowTextures;
uniform bool quakeShowLight;
uniform bool quakeShowLuxels;
uniform sampler2D quakeGlowMap;

#ifdef QUAKE_GRID
    uniform highp sampler3D gridVolume;
    uniform vec3 gridCounts;
    uniform vec3 gridFirstSlices;
    uniform float gridAmbientScale;

    vec3 gridField(float firstSlice) {
        vec3 texel = clamp(vGridCell, vec3(0.0), gridCounts - 1.0).xzy + vec3(0.5, 0.5, 0.5 + firstSlice);
        return texture(gridVolume, texel / vec3(textureSize(gridVolume, 0))).rgb;
    }
#endif

#ifdef QUAKE_PROBES
    uniform vec3 probeLight[9];
    uniform float probeLimit;

    vec3 probeLightFacing(vec3 n) {
        return 0.282095 * probeLight[0]
            + 0.488603 * (probeLight[1] * n.y + probeLight[2] * n.z + probeLight[3] * n.x)
            + 1.092548 * (probeLight[4] * n.x * n.y + probeLight[5] * n.y * n.z + probeLight[7] * n.x * n.z)
            + 0.315392 * probeLight[6] * (3.0 * n.z * n.z - 1.0)
            + 0.546274 * probeLight[8] * (n.x * n.x - n.y * n.y);
    }
#endif

#ifdef USE_LIGHTMAP
    vec3 quakeLuxel(sampler2D page) {
        vec2 size = vec2(textureSize(page, 0));
        vec3 light = texture2D(page, quakeShowLuxels ? (floor(vLightMapUv * size) + 0.5) / size : vLightMapUv).rgb;
        #ifdef QUAKE_LINEAR_LIGHTMAP
            light = quakeEncode(light * quakeLightGain);
        #endif
        return light;
    }
#endif

#ifdef QUAKE_SLOTS
    uniform sampler2D quakeSlots[3];

    vec3 quakeStyled(vec3 steady, vec3 levels) {
        mat3 slots = mat3(quakeLuxel(quakeSlots[0]), quakeLuxel(quakeSlots[1]), quakeLuxel(quakeSlots[2]));
        vec3 light = steady + slots * levels;
        #ifndef QUAKE_LINEAR_LIGHTMAP
            light /= max(max3(light), 1.0);
        #endif
        return light;
    }
#endif

vec3 quakeChequered(vec3 pixel) {
#ifdef USE_LIGHTMAP
    if (quakeShowLuxels) {
        // The chequers fade where they would be smaller than a pixel.
        vec2 luxel = vLightMapUv * vec2(textureSize(lightMap, 0));
        float chequer = mod(floor(luxel.x) + floor(luxel.y), 2.0) - 0.5;
        pixel += chequer * (0.2 * pixel + 0.04) * saturate(1.0 - length(fwidth(luxel)));
    }
#endif
    return pixel;
}

vec3 quakeLight() {
#ifdef QUAKE_NORMAL
    vec3 normal = normalize(vRootNormal);
    #ifdef DOUBLE_SIDED
        normal *= gl_FrontFacing ? 1.0 : -1.0;
    #endif
#endif
#if defined(QUAKE_PROBES)
    vec3 light = max(probeLightFacing(normal), 0.0);
    return light / max(max3(light) / probeLimit, 1.0) / quakeDisplayGain;
#elif defined(QUAKE_GRID)
    vec3 towards = gridField(gridFirstSlices.z) * 2.0 - 1.0;
    float facing = max(dot(normal, towards), 0.0) / max(length(towards), 1e-6);
    return min(gridAmbientScale * gridField(gridFirstSlices.x) + facing * gridField(gridFirstSlices.y), 1.0);
#elif defined(USE_LIGHTMAP)
    vec3 light = quakeLuxel(lightMap);
    #ifdef QUAKE_DISTANCE
        // The edge is one pixel wide, however near it is seen.
        if (!quakeShowLuxels)
            light = vec3(saturate((light.r - 0.5) / max(fwidth(light.r), 1e-5) + 0.5));
    #endif
    return light;
#elif defined(QUAKE_VERTEX_LIGHT)
    return vColor.rgb;
#else
    return vec3(1.0);
#endif
}
`;

export const FRAGMENT_COLOUR = /* glsl */ `
vec3 base = quakeEncode(diffuse);
vec3 glow = vec3(0.0);
#ifdef USE_MAP
    vec3 texel = sampledDiffuseColor.rgb;
    #ifdef QUAKE_DECODED_MAP
        texel = quakeEncode(texel);
    #endif
    #ifdef QUAKE_MULTIPLY
        texel += 1.0 - sampledDiffuseColor.a;
    #endif
    base *= texel;
    #ifdef QUAKE_GLOW
        glow = texture2D(quakeGlowMap, vMapUv).rgb;
    #endif
#endif
#if defined(QUAKE_COLOURS) && !defined(QUAKE_VERTEX_LIGHT)
    base *= vColor.rgb;
#endif

// Light alone has no texture to brighten, so it is shown over its whole range.
vec3 pixel = quakeShowLight ? quakeLight() : vec3(1.0);
if (quakeShowTextures)
    pixel = base * pixel * (quakeShowLight ? quakeDisplayGain : 1.0) + glow;
#ifndef OPAQUE
    if (!quakeShowTextures)
        discard;
#endif
outgoingLight = sRGBTransferEOTF(vec4(max(quakeChequered(pixel), 0.0), 1.0)).rgb;
#ifdef USE_AOMAP
    outgoingLight *= ambientOcclusion;
#endif
`;

// What the exported code of a shader's stages is wrapped in. docs/shaders.md names what that code reads and gives.

export const STAGED_VERTEX_HEAD = /* glsl */ `
attribute vec4 _colour;
attribute vec4 _sprite;
attribute vec4 _styles_and_fog;
uniform mat4 levelFromView;
`;

export const STAGED_VERTEX_INPUTS = /* glsl */ `
vec3 q3Vertex = transformed;
vec3 q3Normal = normal;
vec2 q3Uv = uv;
vec4 q3Colour = _colour;
vec4 q3Sprite = _sprite;
vec4 q3StylesAndFog = _styles_and_fog;
mat4 q3ViewFromMesh = modelViewMatrix;
mat4 q3LevelFromMesh = levelFromView * modelViewMatrix;
`;

export const STAGED_COLOUR = /* glsl */ `
vec3 light = quakeLight();
#ifdef QUAKE_SLOTS
    light = quakeStyled(light, q3Surface.styleLevels);
#endif
if (quakeShowLight) {
    q3Surface.lightmap = light * quakeDisplayGain;
} else {
    q3Surface.lightmap = q3Surface.vertexLight = vec3(1.0);
    q3Surface.fog = vec4(0.0);
}
vec3 pixel = q3Over(q3Surface, vec3(0.0));
#ifdef QUAKE_PASS_OPAQUE
    if (!quakeShowTextures)
        pixel = quakeShowLight ? light : vec3(1.0);
    pixel = quakeChequered(pixel);
#else
    // What is behind is multiplied by this. It is found in front of a dark wall, where little is clamped.
    vec3 factor = max(q3Over(q3Surface, vec3(0.125)) - pixel, 0.0) * 8.0;
    if (!quakeShowTextures)
        discard;
    #ifdef QUAKE_WRITES_DEPTH
        if (max3(pixel + abs(factor - 1.0)) < 0.002)
            discard;
    #endif
    #if defined(QUAKE_PASS_MULTIPLY) || defined(QUAKE_PASS_BRIGHTEN)
        pixel = factor;
    #endif
    diffuseColor.a = max3(factor);
#endif
outgoingLight = sRGBTransferEOTF(vec4(max(pixel, 0.0), 1.0)).rgb;
`;

export const STAGED_END = /* glsl */ `
#ifdef QUAKE_PASS_BRIGHTEN
    gl_FragColor.rgb *= 0.5;
#endif
`;
