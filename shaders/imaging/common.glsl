// What every operation may use. An operation defines vec4 pixel(ivec2 p), for each p of its target.
uniform ivec2 target_size;
uniform int target_layer;

const float PI = 3.14159265358979;

vec4 fetch(sampler2D plane, ivec2 p)
{
    return texelFetch(plane, p, 0);
}

// A BLOCK is a picture or a volume, so that one operation serves both.
#if LAYERS
#define BLOCK sampler2DArray
vec4 fetch(BLOCK block, ivec3 p)
{
    return texelFetch(block, p, 0);
}
#else
#define BLOCK sampler2D
vec4 fetch(BLOCK block, ivec3 p)
{
    return texelFetch(block, p.xy, 0);
}
#endif

bool within(ivec3 p, ivec3 origin, ivec3 size)
{
    return all(greaterThanEqual(p, origin)) && all(lessThan(p, origin + size));
}

vec4 real(float value)
{
    return vec4(value, 0.0, 0.0, 0.0);
}

vec4 complex(vec2 value)
{
    return vec4(value, 0.0, 0.0);
}

vec2 times(vec2 a, vec2 b)
{
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

vec2 conjugate(vec2 a)
{
    return vec2(a.x, -a.y);
}

// exp(2 pi i t), by Taylor series within an eighth of a turn: GLSL's own sine may be coarse.
vec2 turn(float t)
{
    float quarters = round(4.0 * t);
    float a = 2.0 * PI * (t - 0.25 * quarters);
    float s = a * a;
    vec2 z = vec2(1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s / 40320.0))),
                  a + a * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (s / 72.0 - 1.0) / 5040.0)));
    int quadrant = int(quarters);
    z = (quadrant & 1) != 0 ? vec2(-z.y, z.x) : z;
    return (quadrant & 2) != 0 ? -z : z;
}

// p modulo n, from 0 to n - 1. The % operator is undefined for negative numbers, and slow.
ivec2 modulo(ivec2 p, ivec2 n)
{
    p -= n * ivec2(floor(vec2(p) / vec2(n)));
    return p + n * (ivec2(lessThan(p, ivec2(0))) - ivec2(greaterThanEqual(p, n)));
}

ivec3 modulo(ivec3 p, ivec3 n)
{
    return ivec3(modulo(p.xy, n.xy), modulo(p.zz, n.zz).x);
}

// The place that index p of a periodic plane stands for, when a picture of `size` lies at its
// origin: the first half of the margin follows the picture, and the second half comes before it.
ivec2 around(ivec2 p, ivec2 size, ivec2 period)
{
    return p - period * ivec2(greaterThanEqual(2 * p, period + size));
}

// The frequency of a bin, in cycles per pixel, as numpy.fft.fftfreq.
vec2 frequency(ivec2 k, ivec2 size)
{
    return vec2(around(k, ivec2(0), size)) / vec2(size);
}

vec3 frequency(ivec3 k, ivec3 size)
{
    return vec3(frequency(k.xy, size.xy), frequency(k.zz, size.zz).x);
}

// Any bin of a real picture's spectrum, of which the left half is stored.
vec2 hermitian(sampler2D spectrum, ivec2 k, ivec2 size)
{
    k = modulo(k, size);
    bool stored = 2 * k.x <= size.x;
    vec2 value = fetch(spectrum, stored ? k : modulo(-k, size)).xy;
    return stored ? value : conjugate(value);
}

// Of a pixel's eight neighbours, without the lowest and the highest: the least, mean and most.
vec3 neighbours(sampler2D plane, ivec2 p)
{
    vec2 low = vec2(1e30), high = vec2(-1e30);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        int place = i + i / 4;
        ivec2 q = abs(p + ivec2(place % 3, place / 3) - 1), last = target_size - 1;
        float value = fetch(plane, max(last - abs(last - q), 0)).x;
        low = vec2(min(low.x, value), clamp(value, low.x, low.y));
        high = vec2(max(high.x, value), clamp(value, high.y, high.x));
        sum += value;
    }
    return vec3(low.y, (sum - low.x - high.x) / 6.0, high.y);
}

// Bilinear interpolation, with texel p at p.
vec4 between(sampler2D plane, vec2 at)
{
    ivec2 last = textureSize(plane, 0) - 1;
    at = clamp(at, vec2(0.0), vec2(last));
    ivec2 a = ivec2(at), b = min(a + 1, last);
    vec2 t = at - vec2(a);
    return mix(mix(fetch(plane, a), fetch(plane, ivec2(b.x, a.y)), t.x),
               mix(fetch(plane, ivec2(a.x, b.y)), fetch(plane, b), t.x), t.y);
}

// The mean square of the differences between a pixel and its eight neighbours.
float variation(sampler2D plane, ivec2 p)
{
    float centre = fetch(plane, p).x, squares = 0.0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            float other = fetch(plane, clamp(p + ivec2(i, j), ivec2(0), target_size - 1)).x;
            squares += (other - centre) * (other - centre);
        }
    return squares / 8.0;
}
