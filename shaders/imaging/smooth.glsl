// A bilateral filter: the mean of 5 x 5 pixels, `spacing` apart, in which a pixel counts less the
// further it lies and the more it differs. Ripples below `level` go, and edges above it stay.
// With the option COLOUR the three channels share their edges, and hue is evened out further than
// lightness: a scene's fine detail is mostly grey, and an ink's noise is not.
uniform sampler2D plane;
uniform int spacing;
uniform float level;

vec4 pixel(ivec2 p)
{
    ivec2 last = target_size - 1;
    vec3 centre = fetch(plane, p).xyz, hue_change = vec3(0.0);
    float change = 0.0;
    vec2 total = vec2(0.0);
    for (int j = -2; j <= 2; j++)
        for (int i = -2; i <= 2; i++) {
            ivec2 q = max(last - abs(last - abs(p + spacing * ivec2(i, j))), 0);
            vec3 difference = fetch(plane, q).xyz - centre;
            float lighter = COLOUR == 1 ? dot(difference, vec3(1.0 / 3.0)) : difference.x;
            vec3 hue = COLOUR == 1 ? difference - lighter : vec3(0.0);
            float ratio = (lighter * lighter + dot(hue, hue) / 6.0) / (level * level);
            vec2 likeness = 1.0 / (1.0 + ratio * vec2(1.0, 0.3));
            vec2 weight = exp(-float(i * i + j * j) / vec2(3.0, 9.0)) * likeness * likeness;
            change += weight.x * lighter;
            hue_change += weight.y * hue;
            total += weight;
        }
    return vec4(centre + change / total.x + hue_change / total.y, 0.0);
}
