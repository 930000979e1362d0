// One part of a block whose negative values mean "not seen".
uniform BLOCK plane;
uniform int part;
uniform float cap;

const int SEEN = 0, FAINT = 1, BRIGHT = 2, IS_BRIGHT = 3;

vec4 pixel(ivec2 xy)
{
    float value = fetch(plane, ivec3(xy, target_layer)).x;
    return real(part == SEEN     ? float(value >= 0.0)
                : part == FAINT  ? clamp(value, 0.0, cap)
                : part == BRIGHT ? max(value - cap, 0.0)
                                 : float(value > cap));
}
