// The light of the bright samples, which is only rounding error beyond their reach.
uniform BLOCK light, reach;

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    return real(fetch(reach, p).x > 0.5 ? max(fetch(light, p).x, 0.0) : 0.0);
}
