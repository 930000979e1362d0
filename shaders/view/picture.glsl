// A picture (`first`), set against its filtered copy (`second`) in one of three ways.
// `third` is above zero where a sample is missing.
// value: whether each of the two has those gaps, the split's x, and the gain on what was removed.

uniform ivec2 channels; // An io_colour, and the channel that is opacity or -1.
uniform vec4 levels[4]; // A paint_levels for each of the two.

// The values of paint_comparison.
const int AFTER = 0, SPLIT = 1, REMOVED = 2;

// Red, green, blue and opacity.
vec4 fetch(sampler2D picture, int which, ivec2 texel)
{
    vec4 samples = texelFetch(picture, texel, 0);
    vec4 level = samples * levels[2 * which] + levels[2 * which + 1];
    vec3 rgb = channels.x == 0   ? level.rrr
               : channels.x == 1 ? level.rgb
                                 : (1.0 - level.rgb) * (1.0 - level.a);
    return vec4(rgb, channels.y < 0 ? 1.0 : clamp(samples[max(channels.y, 0)], 0.0, 1.0));
}

bool shows_first()
{
    return mode == SPLIT && gl_FragCoord.x < value.z;
}

vec4 compare(ivec2 texel)
{
    if (mode == REMOVED) {
        vec4 before = fetch(first, 0, texel);
        return vec4(0.5 + value.w * (before.rgb - fetch(second, 1, texel).rgb), before.a);
    }
    return shows_first() ? fetch(first, 0, texel) : fetch(second, 1, texel);
}

// A pixel is hatched if any texel under it is missing, so that a lone one shows at any zoom.
bool is_gap(vec2 at)
{
    if ((shows_first() || mode == REMOVED ? value.x : value.y) == 0.0)
        return false;
    ivec2 size = textureSize(third, 0);
    Footprint area = footprint(at, size);
    // A texture with no fourth channel reads 1 there.
    vec4 held = vec4(1.0, 1.0, 1.0, channels.x == 2 || channels.y == 3 ? 1.0 : 0.0);
    float missing = 0.0;
    for (int y = 0; y < area.count.y; y++)
        for (int x = 0; x < area.count.x; x++)
            missing += dot(held, texelFetch(third, clamp(tap(area, x, y), ivec2(0), size - 1), 0));
    return missing > 0.0;
}

// Smaller than life, a pixel is a weighted mean of its texels. A tent twice as wide as the pixel
// keeps a fine screen from turning into a moire that the picture does not have.
vec3 shade(vec2 at)
{
    if (is_gap(at))
        return int(gl_FragCoord.x + gl_FragCoord.y) % 8 < 5 ? vec3(1.0, 0.4, 0.8)
                                                            : vec3(0.6, 0.2, 0.5);
    ivec2 size = textureSize(first, 0);
    vec2 centre = at * vec2(size);
    vec2 reach = vec2(size) / place.zw;
    bool enlarged = reach.x <= 1.01;
    reach = enlarged && reach.x > 0.4 ? vec2(1.0) : reach;
    bool crisp = enlarged && (reach.x <= 0.4 || abs(place.z - float(size.x)) < 0.5);

    vec2 stride = ceil(2.0 * reach / float(MOST_TAPS));
    vec2 start = crisp ? floor(centre) : ceil(centre - reach - 0.5);
    ivec2 count = crisp ? ivec2(1) : ivec2(ceil(2.0 * reach / stride));
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int y = 0; y < count.y; y++) {
        for (int x = 0; x < count.x; x++) {
            vec2 texel = start + vec2(x, y) * stride;
            vec2 tent = max(1.0 - abs(texel + 0.5 - centre) / reach, 1e-4);
            vec4 seen = compare(clamp(ivec2(texel), ivec2(0), size - 1));
            sum += tent.x * tent.y * vec4(clamp(seen.rgb, 0.0, 1.0) * seen.a, seen.a);
            total += tent.x * tent.y;
        }
    }
    ivec2 square = ivec2(gl_FragCoord.xy) / 8;
    float checker = ((square.x + square.y) & 1) == 0 ? 0.42 : 0.56;
    return (sum.rgb + (total - sum.a) * checker) / total;
}
