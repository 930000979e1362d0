// Dots leave edges and hairs ragged along their length, and smoothing flattens the faint ones. So
// this averages along the direction that the detail nearby shares, and restores contrast across it.
// The two gains are a least-squares fit on simulated prints.
uniform sampler2D plane;
uniform sampler2D tensor; // Of tensor.glsl, blurred.
uniform int spacing;

vec4 curvature(ivec2 p, vec2 offset)
{
    offset *= float(spacing);
    return between(plane, vec2(p) + offset) + between(plane, vec2(p) - offset) -
           2.0 * fetch(plane, p);
}

vec4 pixel(ivec2 p)
{
    vec3 products = fetch(tensor, p).xyz;
    float energy = products.x + products.y;
    // As a complex number, this has twice the slope's angle, and a length of 1 for a straight edge.
    vec2 doubled = vec2(products.x - products.y, 2.0 * products.z) / (energy + 1e-4);
    float coherence = length(doubled);
    vec2 across = normalize(doubled.x >= 0.0 ? vec2(doubled.x + coherence + 1e-9, doubled.y)
                                             : vec2(doubled.y, coherence - doubled.x));
    return fetch(plane, p) + 0.4 * coherence * curvature(p, 2.0 * vec2(-across.y, across.x)) -
           0.17 / (1.0 + energy) * curvature(p, 2.5 * across);
}
