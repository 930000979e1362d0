// numpy.fft.fftshift, times a factor.
uniform sampler2D plane;
uniform float factor;

vec4 pixel(ivec2 p)
{
    return real(factor * fetch(plane, modulo(p - target_size / 2, target_size)).x);
}
