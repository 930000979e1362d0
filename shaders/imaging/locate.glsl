// The largest value through the layers, and its z, y and x.
uniform BLOCK plane;
uniform int depth;

vec4 pixel(ivec2 xy)
{
    vec2 best = vec2(fetch(plane, ivec3(xy, 0)).x, 0.0);
    for (int z = 1; z < depth; z++) {
        float value = fetch(plane, ivec3(xy, z)).x;
        best = value > best.x ? vec2(value, float(z)) : best;
    }
    return vec4(best, vec2(xy.yx));
}
