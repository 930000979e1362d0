// Adds to `total` the share of the local power that two waves explain: in red under a narrow window,
// and in green under a wide one. Dots show both waves at once, which strokes of type seldom do, so
// their product counts most.
uniform sampler2D total; // With the option MORE.
uniform sampler2D narrow, wide, power;
uniform float scale;

float explained(vec4 projections)
{
    float a = length(projections.xy), b = length(projections.zw);
    return 0.5 * (a * a + b * b) + 3.0 * a * b;
}

vec4 pixel(ivec2 p)
{
    vec2 share = scale * vec2(explained(fetch(narrow, p)), explained(fetch(wide, p))) /
                 max(fetch(power, p).xy, 1e-30);
    return complex(MORE == 1 ? share + fetch(total, p).xy : share);
}
