// What every pane shares: where its content lies, and the colour maps. One of the other files
// follows this one, and defines shade().

uniform sampler2D first, second, third;
uniform vec4 place; // The content's corner and size, in the pane's pixels. Row 0 is the top.
uniform int mode, palette;
uniform vec4 value; // Each pane gives these their own meaning.

out vec4 colour;

const float PI = 3.14159265;

// A pixel that covers more texels than this along an axis takes an even sample of them.
const int MOST_TAPS = 16;

// Oklab is built so that equal steps look equal, so a map whose lightness is linear in the level
// invents no edges. `hue` is in turns.
vec3 from_oklab(float lightness, float chroma, float hue)
{
    vec2 ab = chroma * vec2(cos(2.0 * PI * hue), sin(2.0 * PI * hue));
    vec3 cones = lightness + ab.x * vec3(0.39633778, -0.10556135, -0.08948418) +
                 ab.y * vec3(0.21580376, -0.06385417, -1.29148555);
    cones = cones * cones * cones;
    vec3 light = clamp(vec3(dot(cones, vec3(4.07674166, -3.30771159, 0.23096993)),
                            dot(cones, vec3(-1.26843800, 2.60975740, -0.34131940)),
                            dot(cones, vec3(-0.00419609, -0.70341861, 1.70761470))),
                       0.0, 1.0);
    return mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// The values of paint_palette.
const int GLOW = 0, GREY = 1, DIVERGING = 2, CYCLIC = 3;

vec3 map_level(int map, float level)
{
    level = clamp(level, 0.0, 1.0);
    if (map == GLOW) {
        float chroma = 0.03 + 0.135 * sin(PI * (0.02 + 0.92 * level));
        return from_oklab(0.1 + 0.89 * level, chroma, 0.76 + 0.53 * level);
    }
    if (map == DIVERGING) {
        float size = abs(2.0 * level - 1.0);
        return from_oklab(0.16 + 0.76 * size, 0.13 * sin(0.87 * PI * size),
                          level < 0.5 ? 0.74 - 0.1 * size : 0.07 + 0.15 * size);
    }
    if (map == CYCLIC)
        return from_oklab(0.66 + 0.12 * cos(2.0 * PI * level - 3.7), 0.11, level + 0.65);
    return from_oklab(level, 0.0, 0.0);
}

// The texels that a pixel covers: tap i of `count` reads floor(start + i * stride).
struct Footprint {
    vec2 start, stride;
    ivec2 count;
};

Footprint footprint(vec2 at, ivec2 size)
{
    vec2 span = vec2(size) / place.zw;
    vec2 count = clamp(ceil(span - 0.01), 1.0, float(MOST_TAPS));
    vec2 stride = span / count;
    return Footprint(at * vec2(size) - 0.5 * (span - stride), stride, ivec2(count));
}

ivec2 tap(Footprint area, int x, int y)
{
    return ivec2(floor(area.start + vec2(x, y) * area.stride));
}

// The colour at a fraction of the content.
vec3 shade(vec2 at);

void main()
{
    vec2 at = (gl_FragCoord.xy - place.xy) / place.zw;
    colour = vec4(0.043, 0.047, 0.059, 1.0);
    if (all(greaterThanEqual(at, vec2(0.0))) && all(lessThan(at, vec2(1.0))))
        colour.rgb = shade(at);
}
