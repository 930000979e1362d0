#version 330 core
// The spectra of the surface at one time. Each field is real, so two share one complex array:
// the inverse transform of A + iB has a in its real part and b in its imaginary part.
uniform int side;
uniform float metres[3], seconds;
// Two for each cascade: displacement along x and y, and height; then slopes, and crowding.
uniform int layer;
out vec4 spectra;

const float tau = 6.2831853, gravity = 9.81;
const vec2 wind = vec2(3.5, -7.0); // Metres a second.

vec2 times(vec2 a, vec2 b)
{
    return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

float random(ivec2 mode, uint salt)
{
    uint bits = uint(mode.x + side * (layer | 1)) * 65599u + uint(mode.y + side) * 2u + salt;
    for (int i = 0; i < 3; i++)
        bits = (bits ^ bits >> 15) * 2654435769u;
    return (float(bits >> 8) + 1.0) / 16777216.0;
}

// One travelling wave: a Gaussian amplitude under the Phillips spectrum, turning at the rate that
// deep water gives its wave number.
vec2 wave(ivec2 mode, float spacing)
{
    vec2 k = spacing * vec2(mode);
    float number = length(k), longest = dot(wind, wind) / gravity;
    float along = dot(k / number, normalize(wind));
    float power = 2e-3 * exp(-1.0 / pow(number * longest, 2.0)) / pow(number, 4.0) *
                  (0.1 + along * along * step(0.0, along));
    float size = spacing * sqrt(-power * log(random(mode, 0u)));
    float phase = tau * random(mode, 1u) - mod(sqrt(gravity * number) * seconds, tau);
    return size * vec2(cos(phase), sin(phase));
}

void main()
{
    int cascade = layer / 2;
    ivec2 mode = ivec2(gl_FragCoord.xy) - side / 2;
    float spacing = tau / metres[cascade];
    vec2 k = spacing * vec2(mode);
    // A cascade takes over at the wave that fits its tile six times, so each wave is in only one.
    float least = cascade == 0 ? 0.0 : 6.0 * spacing;
    float most = cascade + 1 < metres.length() ? 6.0 * tau / metres[cascade + 1]
                                               : float(side / 4) * spacing;
    spectra = vec4(0.0);
    if (length(k) <= least || length(k) > most)
        return;
    // With the conjugate of the opposite wave the spectrum is Hermitian, and the height real.
    vec2 height = wave(mode, spacing) + wave(-mode, spacing) * vec2(1.0, -1.0);
    // A derivative multiplies by ik, so the x and y parts together multiply by i (kx + i ky).
    vec2 slope = times(vec2(-k.y, k.x), height);
    spectra = layer % 2 == 0 ? vec4(slope / length(k), height) : vec4(slope, length(k) * height);
}
