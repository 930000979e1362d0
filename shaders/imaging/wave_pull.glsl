// The derivative, by each pixel, of the weighted sum of a plane's squared gradients. With the
// option SCALED the weights have a mean of one, so a lone wave is multiplied by 4 sin^2(pi fx) + 4
// sin^2(pi fy).
uniform sampler2D plane;
uniform sampler2D weights, sums; // Of flatness.glsl.

vec4 pixel(ivec2 p)
{
    float centre = fetch(plane, p).x, own = fetch(weights, p).x, pull = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 offset = (i < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (2 * (i & 1) - 1);
        ivec2 q = clamp(p + offset, ivec2(0), target_size - 1);
        pull += 0.5 * (own + fetch(weights, q).x) * (centre - fetch(plane, q).x);
    }
    if (SCALED == 0)
        return real(pull);
    float window_sum = 4.0 / (PI * PI) * float(target_size.x) * float(target_size.y);
    return real(pull * window_sum / max(fetch(sums, ivec2(0)).y, 1e-30));
}
