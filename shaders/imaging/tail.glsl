// The energy of a filter's response beyond a reach along z, y and x, and then all of it.
uniform BLOCK response;
uniform ivec3 size, reach;

vec4 pixel(ivec2 xy)
{
    vec4 sum = vec4(0.0);
    for (int z = 0; z < size.z; z++) {
        ivec3 p = ivec3(xy, z);
        float value = fetch(response, p).x;
        sum += value * value * vec4(vec3(greaterThan(min(p, size - p), reach)).zyx, 1.0);
    }
    return sum;
}
