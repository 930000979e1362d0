// One radix-2 stage by the interpolated method: a + w b, with no lookup texture.

uniform sampler2D source;
uniform float turn_step; // -1 / 2^(stage + 1) forward, and its opposite for the inverse.
uniform float scale;

in vec2 a_texel, b_texel;
in float position;
flat in float negated;

out vec4 result;

// The point of the unit circle at up to half a turn either way. GLSL's own sine may be wrong in the
// fourth digit, so this takes the nearest quarter turn off, which is exact, and sums Taylor series.
vec2 on_circle(float turns)
{
    float quarters = round(4.0 * turns);
    float x = 6.283185307 * (turns - 0.25 * quarters);
    float xx = x * x;
    float cosine = 1.0 + xx * (-0.5 + xx * (4.166666667e-2
        + xx * (-1.388888889e-3 + xx * 2.480158730e-5)));
    float sine = x + x * xx * (-0.1666666667 + xx * (8.333333333e-3
        + xx * (-1.984126984e-4 + xx * 2.755731922e-6)));
    return abs(quarters) == 1.0 ? quarters * vec2(-sine, cosine)
                                : (1.0 - abs(quarters)) * vec2(cosine, sine);
}

void main()
{
    // Interpolation is only approximate. Cutting the position to a whole number makes it exact;
    // an angle interpolated directly would carry the rasteriser's error into the weight.
    vec2 weight = negated * on_circle(turn_step * floor(position));

    vec4 a = texelFetch(source, ivec2(a_texel), 0);
    vec4 b = texelFetch(source, ivec2(b_texel), 0);
    result = scale * (a + times(b, weight));
}
