// The power 0, 1 or 2 of a frame's detail, and zero where it is not valid and beyond it.
uniform BLOCK values, smooth_values;
uniform BLOCK valid; // With the option VALID.
uniform ivec3 size;
uniform int power;
uniform float scale;

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    if (!within(p, ivec3(0), size))
        return vec4(0.0);
    float detail = scale * (fetch(values, p).x - fetch(smooth_values, p).x);
    float term = power == 0 ? 1.0 : power == 1 ? detail : detail * detail;
    return real(VALID == 1 ? term * fetch(valid, p).x : term);
}
