// Adds to `total` the share of the local power that two waves explain: in red under a narrow
// window, and in green under a wide one. Dots show both waves at once, which strokes of type seldom
// do, so in green one wave alone counts half.
uniform sampler2D total; // With the option MORE.
uniform sampler2D narrow, wide, power;
uniform vec2 scale;

vec4 pixel(ivec2 p)
{
    vec4 near = fetch(narrow, p), far = fetch(wide, p);
    float both = length(far.xy) + length(far.zw);
    vec2 share = scale * vec2(2.0 * dot(near, near), both * both) / max(fetch(power, p).xy, 1e-30);
    return complex(MORE == 1 ? share + fetch(total, p).xy : share);
}
