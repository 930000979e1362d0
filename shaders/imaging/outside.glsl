// The picture as observed, in a margin that carries on from its last two estimates.
uniform BLOCK observed, latest, previous;
uniform ivec3 origin, size; // Of what was observed.
uniform float momentum;

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    if (within(p, origin, size))
        return fetch(observed, p);
    float value = fetch(latest, p).x;
    return real(value + momentum * (value - fetch(previous, p).x));
}
