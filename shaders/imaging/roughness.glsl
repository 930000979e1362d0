// The root of the gradient's size, before and after waves were subtracted. Its sum is low for flat
// areas with a few edges, as scenes are, and rises when a ripple is spread over them. An area that
// those waves may have clipped is flat for that reason, and does not count.
uniform sampler2D observed, before, after;

float roughness(sampler2D plane, ivec2 p)
{
    ivec2 next = min(p + 1, target_size - 1);
    vec2 gradient = vec2(fetch(plane, ivec2(next.x, p.y)).x, fetch(plane, ivec2(p.x, next.y)).x);
    return sqrt(length(gradient - fetch(plane, p).x));
}

vec4 pixel(ivec2 p)
{
    float limit = fetch(before, p).x > fetch(after, p).x ? 1.0 : 0.0;
    if (fetch(observed, p).x == limit)
        return vec4(0.0);
    return vec4(roughness(before, p), roughness(after, p), 0.0, 0.0);
}
