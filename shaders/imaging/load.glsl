// One channel of a picture as floats, premultiplied, and extended to the target's size.
uniform sampler2D source, opacity;
uniform vec4 weights;         // Of the source's channels.
uniform vec4 opacity_weights; // With the option OPACITY.
uniform ivec2 size;
uniform int edge;
uniform float outside; // What a zero edge holds.

const int MIRROR = 0, CLAMP = 1, ZERO = 2, WRAP = 3;

vec4 pixel(ivec2 p)
{
    p = around(p, size, target_size);
    ivec2 inside = clamp(p, ivec2(0), size - 1);
    if (inside != p) {
        if (edge == ZERO)
            return real(outside);
        ivec2 q = modulo(p, edge == WRAP ? size : 2 * size);
        if (edge != CLAMP)
            inside = min(q, 2 * size - 1 - q);
    }
    float value = dot(fetch(source, inside), weights);
    if (OPACITY == 1)
        value *= dot(fetch(opacity, inside), opacity_weights);
    return real(value);
}
