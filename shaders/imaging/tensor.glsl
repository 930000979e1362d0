// The products of a plane's two slopes. Blurred, they are its structure tensor. With the option
// COLOUR they are those of the mean of three channels.
uniform sampler2D plane;
uniform int spacing;
uniform float level; // The unit of the slopes.

float slope(ivec2 p, ivec2 offset)
{
    vec4 change = fetch(plane, min(p + offset, target_size - 1)) - fetch(plane, max(p - offset, 0));
    float lighter = COLOUR == 1 ? dot(change.xyz, vec3(1.0 / 3.0)) : change.x;
    return clamp(0.5 * lighter / level, -1e6, 1e6);
}

vec4 pixel(ivec2 p)
{
    float across = slope(p, ivec2(spacing, 0)), down = slope(p, ivec2(0, spacing));
    return vec4(across * across, down * down, across * down, 0.0);
}
