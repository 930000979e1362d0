// A Gaussian blur along one axis, with the border continued.
uniform BLOCK plane;
uniform ivec3 size, direction;

const float SIGMA = 3.0;
const int REACH = 8;

vec4 pixel(ivec2 xy)
{
    vec2 sum = vec2(0.0);
    for (int i = -REACH; i <= REACH; i++) {
        ivec3 p = clamp(ivec3(xy, target_layer) + i * direction, ivec3(0), size - 1);
        sum += exp(-0.5 * float(i * i) / (SIGMA * SIGMA)) * vec2(fetch(plane, p).x, 1.0);
    }
    return real(sum.x / sum.y);
}
