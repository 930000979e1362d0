// The spectrum of a shift by a fraction of a pixel. At the Nyquist frequency, which has no sign,
// both signs are averaged.
uniform ivec3 size;
uniform vec3 shift;

vec4 pixel(ivec2 xy)
{
    ivec3 k = ivec3(xy, target_layer);
    vec3 t = -frequency(k, size) * shift, has_sign = vec3(notEqual(2 * k, size));
    vec2 along = turn(t.x) * vec2(1.0, has_sign.x);
    vec2 down = turn(t.y) * vec2(1.0, has_sign.y);
    vec2 through = turn(t.z) * vec2(1.0, has_sign.z);
    return complex(times(times(along, down), through));
}
