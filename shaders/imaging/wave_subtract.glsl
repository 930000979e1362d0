// A picture less `share` times the fitted waves. Wave 0 is its mean, which stays.
uniform sampler2D plane, fitted;
uniform float share;

vec4 pixel(ivec2 p)
{
    vec2 t = vec2(p) - 0.5 * vec2(target_size - 1);
    float value = fetch(plane, p).x;
    int count = textureSize(fitted, 0).x;
    for (int i = 1; i < count; i++) {
        vec4 wave = fetch(fitted, ivec2(i, 0));
        value -= share * dot(wave.zw, turn(dot(wave.xy, t)));
    }
    return real(value);
}
