// A weight that falls with the variation round a pixel, so that flat areas decide a fit. Green is
// the weight under the sine window of wave_project.glsl.
uniform sampler2D plane;

const float FLAT = 5e-5; // A mean square: about two 8-bit levels.

vec4 pixel(ivec2 p)
{
    float weight = FLAT / (FLAT + variation(plane, p));
    vec2 t = 0.5 * (vec2(p) + 0.5) / vec2(target_size);
    return vec4(weight, weight * turn(t.x).y * turn(t.y).y, 0.0, 0.0);
}
