// Observed over predicted, less one, where the picture was observed. Elsewhere there is nothing to
// correct.
uniform sampler2D observed, predicted, brightest;
uniform ivec2 size;

// The transforms' rounding error, as a part of the brightest value. Adding it to both sides makes
// black over black one.
const float NOISE = 1e-6;

vec4 pixel(ivec2 p)
{
    if (any(greaterThanEqual(p, size)))
        return vec4(0.0);
    float noise = max(NOISE * fetch(brightest, ivec2(0)).x, 1e-36);
    float wanted = max(fetch(observed, p).x, 0.0), got = max(fetch(predicted, p).x, 0.0);
    return real((wanted - got) / (got + noise));
}
