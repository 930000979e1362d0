// The scene under the waves. Where their sum was clipped, all that is known of it is a bound, so it
// follows its neighbours within that bound. Green marks the pixels that are exactly at a limit.
uniform sampler2D observed, scene;
uniform sampler2D rest; // What was observed, less the waves.

vec4 pixel(ivec2 p)
{
    float seen = fetch(observed, p).x;
    float bound = fetch(rest, p).x;
    bool at_limit = seen == 0.0 || seen == 1.0;
    // Even the finest JPEG moves some clipped samples by one level, to 1 or 254.
    if (!at_limit && abs(abs(255.0 * seen - 127.5) - 126.5) > 1e-3)
        return real(bound);
    float guess = neighbours(scene, p).y;
    return vec4(seen < 0.5 ? min(guess, bound) : max(guess, bound), at_limit, 0.0, 0.0);
}
