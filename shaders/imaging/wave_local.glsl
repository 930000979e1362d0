// One wave as seen through a small Hann window, for each of a grid of places: its amplitude, the
// tone beneath it, and how far its frequency there lies from `wave`. The last is the part of the
// projection under the window's slope that is in quadrature with the one under the window.
uniform sampler2D plane;
uniform ivec2 size;
uniform int side; // Of the window.
uniform vec2 wave;

vec4 pixel(ivec2 p)
{
    ivec2 corner = p * (size - side) / (target_size - 1);
    float tone = 0.0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            tone += fetch(plane, corner + ivec2(x, y)).x;
    tone /= float(side * side);

    vec2 sum = vec2(0.0), across = vec2(0.0), down = vec2(0.0);
    for (int y = 0; y < side; y++) {
        vec2 v = turn((float(y) + 0.5) / float(side));
        for (int x = 0; x < side; x++) {
            vec2 u = turn((float(x) + 0.5) / float(side));
            float value = fetch(plane, corner + ivec2(x, y)).x - tone;
            vec2 term = value * turn(dot(wave, vec2(x, y)));
            sum += (1.0 - u.x) * (1.0 - v.x) * term;
            across += u.y * (1.0 - v.x) * term;
            down += (1.0 - u.x) * v.y * term;
        }
    }
    vec2 offset = vec2(times(across, conjugate(sum)).y, times(down, conjugate(sum)).y) /
                  max(dot(sum, sum) * float(side), 1e-30);
    return vec4(2.0 * length(sum) / float(side * side), tone, offset);
}
