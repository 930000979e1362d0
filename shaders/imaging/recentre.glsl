// Filtering a premultiplied colour would make an edge of its outline, and count hidden pixels in
// its mean. So the visible mean m is taken out first: H(alpha (c - m)) = H(alpha c) - m H(alpha).
uniform sampler2D filtered, filtered_opacity, opacity;
uniform sampler2D colour_sum, opacity_sum;
uniform float mean_gain;

vec4 pixel(ivec2 p)
{
    float mean = fetch(colour_sum, ivec2(0)).x / max(fetch(opacity_sum, ivec2(0)).x, 1e-30);
    return real(fetch(filtered, p).x +
                mean * (mean_gain * fetch(opacity, p).x - fetch(filtered_opacity, p).x));
}
