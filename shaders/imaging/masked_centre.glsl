// A sum of products about the means, from the plain sums over `count` samples.
uniform BLOCK products, first, second, count;

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    return real(fetch(products, p).x -
                fetch(first, p).x * fetch(second, p).x / max(fetch(count, p).x, 1.0));
}
