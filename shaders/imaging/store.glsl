// A filtered channel as a picture holds it: cropped, divided by opacity and rounded.
uniform sampler2D plane;
uniform sampler2D odd, offset, opacity; // With the options ODD, OFFSET and OPACITY.
uniform float levels; // 255 or 65535, or zero for floats.

// Below this, a colour would be the transform's rounding error, magnified.
const float LEAST_OPACITY = 1e-5;

vec4 pixel(ivec2 p)
{
    float value = fetch(plane, p).x;
    if (ODD == 1)
        value += (((p.x + p.y) & 1) == 0 ? -1.0 : 1.0) * fetch(odd, p).x;
    if (OFFSET == 1)
        value += fetch(offset, ivec2(0)).x;
    if (OPACITY == 1) {
        float alpha = fetch(opacity, p).x;
        value = alpha > LEAST_OPACITY ? value / alpha : 0.0;
    }
    if (levels > 0.0)
        value = floor(clamp(value, 0.0, 1.0) * levels + 0.5) / levels;
    return vec4(value);
}
