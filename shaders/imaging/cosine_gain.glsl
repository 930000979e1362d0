// A cosine transform times a gain.
//
// With gains e + o at (fx, fy) and e - o at (fx, -fy), cos cos becomes e cos cos - o sin sin. Sine
// k is cosine n - k with every other sign changed, so the odd part is a cosine transform too,
// reversed. store.glsl changes the signs.
uniform sampler2D cosines, gain;
uniform bool odd;

vec4 pixel(ivec2 k)
{
    ivec2 source = odd ? target_size - k : k;
    if (any(equal(source, target_size)))
        return vec4(0.0);
    vec2 gains = fetch(gain, source).xy;
    return real(fetch(cosines, source).x * (odd ? gains.y : gains.x));
}
