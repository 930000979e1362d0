// The cross spectrum, whose inverse transform peaks at the shift. With a band, its phase alone.
uniform BLOCK a, b;
uniform ivec3 size;
uniform float band; // Zero for none.

vec2 unit(vec2 z)
{
    z /= max(max(abs(z.x), abs(z.y)), 1e-30);
    return z / max(length(z), 1e-30);
}

vec4 pixel(ivec2 xy)
{
    ivec3 k = ivec3(xy, target_layer);
    vec2 first = fetch(a, k).xy, second = conjugate(fetch(b, k).xy);
    if (band == 0.0)
        return complex(times(first, second));
    vec3 f = frequency(k, size) / band;
    return complex(times(unit(first), unit(second)) * exp2(-dot(f, f)));
}
