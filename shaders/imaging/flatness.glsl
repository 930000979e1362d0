// A weight that falls with the variation round a pixel, so that flat areas decide a fit. Green is
// the weight under the sine window of wave_project.glsl.
uniform sampler2D plane;

const float FLAT = 5e-5; // A mean square: about two 8-bit levels.

vec4 pixel(ivec2 p)
{
    float centre = fetch(plane, p).x, squares = 0.0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++) {
            float other = fetch(plane, clamp(p + ivec2(i, j), ivec2(0), target_size - 1)).x;
            squares += (other - centre) * (other - centre);
        }
    float weight = FLAT / (FLAT + squares / 8.0);
    vec2 t = 0.5 * (vec2(p) + 0.5) / vec2(target_size);
    return vec4(weight, weight * turn(t.x).y * turn(t.y).y, 0.0, 0.0);
}
