// A kernel's taps laid on a periodic block that is no smaller.
uniform BLOCK taps;
uniform ivec3 count, size; // Of the taps, and of the block.
uniform ivec3 first;       // The tap that lands on the origin.
uniform bool support;      // Every tap but zeros counts as one.

vec4 pixel(ivec2 xy)
{
    ivec3 p = modulo(ivec3(xy, target_layer) + first, size);
    float tap = within(p, ivec3(0), count) ? fetch(taps, p).x : 0.0;
    return real(support ? abs(sign(tap)) : tap);
}
