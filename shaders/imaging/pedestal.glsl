// A spectrum with that of an even level added. The level's is known exactly, and a transform of the
// two together would bury the picture's detail in rounding errors.
uniform sampler2D spectrum;
uniform ivec2 size;
uniform float level;
uniform bool hann;

// The transform of n ones, or of Hann's window at the pixels' centres.
vec2 along(int k, int n)
{
    vec2 mean = vec2(k == 0 ? float(n) : 0.0, 0.0);
    if (!hann)
        return mean;
    vec2 side = 0.25 * float(n) * turn(0.5 / float(n));
    return 0.5 * mean - float(k == 1 % n) * side - float(k == n - 1) * conjugate(side);
}

vec4 pixel(ivec2 k)
{
    return complex(fetch(spectrum, k).xy + level * times(along(k.x, size.x), along(k.y, size.y)));
}
