// Terms whose sums describe the correlation of two frames near a shift, for Newton's method. Each
// part has three derivatives, and then one of the sums that say how well the gradients agree.
uniform BLOCK a, b;
uniform ivec3 size;
uniform ivec3 whole; // The shift is in two parts, which keeps the phase exact in a large picture.
uniform vec3 fraction;
uniform vec2 scale; // Brings each frame near 1.
uniform int part;

// Along z, y and x; the same squared; and xy, xz and yz.
const int SLOPES = 0, SQUARES = 1, PRODUCTS = 2;

vec4 term(ivec3 k)
{
    vec3 f = frequency(k, size);
    vec3 steps = vec3(modulo(k * modulo(whole, size), size)) / vec3(size);
    vec2 first = fetch(a, k).xy * scale.x, second = fetch(b, k).xy * scale.y;
    vec2 z = times(times(first, conjugate(second)),
                   turn(steps.x + steps.y + steps.z + dot(f, fraction)));

    // The slowest waves are mostly lighting, and the fastest mostly noise and aliasing.
    vec3 bins = f * vec3(size);
    float square = dot(f, f);
    float agreeing = square * exp2(-square / 0.004);
    vec2 w = z * exp2(-square / 0.03) * dot(bins, bins) / (dot(bins, bins) + 36.0);
    return part == SLOPES    ? vec4(-f.zyx * w.y, agreeing * z.x)
           : part == SQUARES ? vec4(f.zyx * f.zyx * w.x, agreeing * dot(first, first))
                             : vec4(f.xxy * f.yzz * w.x, agreeing * dot(second, second));
}

vec4 pixel(ivec2 xy)
{
    vec4 sum = vec4(0.0);
    for (int z = 0; z < size.z; z++)
        sum += term(ivec3(xy, z));
    // Stored bins also stand for their mirror images.
    return xy.x == 0 || 2 * xy.x == size.x ? sum : 2.0 * sum;
}
