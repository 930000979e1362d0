// The product of two blocks, summed through their layers.
uniform BLOCK a, b;
uniform int depth;

vec4 pixel(ivec2 xy)
{
    float sum = 0.0;
    for (int z = 0; z < depth; z++)
        sum += fetch(a, ivec3(xy, z)).x * fetch(b, ivec3(xy, z)).x;
    return real(sum);
}
