// A frame, less a mean, under a window that fills a box and falls to zero at its sides along a
// raised cosine. With the option SUMS it gives what the mean is found from instead: the windowed
// values, the window, and the window without its weights, each summed through the layers.
uniform BLOCK values;
uniform BLOCK weights, others; // Its own and the other frame's, with the options WEIGHTS and OTHERS.
uniform ivec3 size, other_size;
uniform vec3 offset;    // Of the other frame.
uniform vec3 low, high; // The box. Pixel p covers p to p + 1.
uniform float taper;    // The part of the box that each slope takes: one half is Hann's window.
uniform float mean;

float box(ivec3 p)
{
    vec3 t = (vec3(p) + 0.5 - low) / (high - low);
    t = 0.25 * clamp(min(t, 1.0 - t) / taper, 0.0, 1.0);
    float root = turn(t.x).y * turn(t.y).y * (LAYERS == 1 ? turn(t.z).y : 1.0);
    return root * root;
}

float weight(ivec3 p)
{
    float own = WEIGHTS == 1 ? fetch(weights, p).x : 1.0;
    if (OTHERS == 0)
        return own;
    vec3 part = fract(-offset);
    float other = 0.0;
    for (int i = 0; i < (LAYERS == 1 ? 8 : 4); i++) {
        ivec3 corner = ivec3(i, i >> 1, i >> 2) & 1;
        vec3 share = mix(1.0 - part, part, vec3(corner));
        ivec3 q = clamp(p + ivec3(floor(-offset)) + corner, ivec3(0), other_size - 1);
        other += share.x * share.y * share.z * fetch(others, q).x;
    }
    return own * other;
}

vec4 pixel(ivec2 xy)
{
#if SUMS
    vec4 sums = vec4(0.0);
    for (int z = 0; z < size.z; z++) {
        ivec3 p = ivec3(xy, z);
        float w = weight(p);
        sums.xyz += box(p) * vec3(w * fetch(values, p).x, w, 1.0);
    }
    return sums;
#else
    ivec3 p = ivec3(xy, target_layer);
    return real(within(p, ivec3(0), size) ? (fetch(values, p).x - mean) * box(p) * weight(p) : 0.0);
#endif
}
