// A Gaussian mean along one axis, over the texels that exist. Each channel has its own sigma. With
// the option SPREAD, every channel reads the plane's first.
uniform sampler2D plane;
uniform ivec2 axis;
uniform vec4 sigma;
uniform int reach;

vec4 pixel(ivec2 p)
{
    int at = axis.x * p.x + axis.y * p.y, count = axis.x * target_size.x + axis.y * target_size.y;
    vec4 sum = vec4(0.0), total = vec4(0.0), rate = -0.5 / (sigma * sigma);
    for (int i = max(-reach, -at); i <= min(reach, count - 1 - at); i++) {
        vec4 value = fetch(plane, p + i * axis), weight = exp(float(i * i) * rate);
        sum += weight * (SPREAD == 1 ? value.xxxx : value);
        total += weight;
    }
    return sum / total;
}
