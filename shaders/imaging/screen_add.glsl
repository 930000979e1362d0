// One picture plus a multiple of another, with a factor for each channel.
uniform sampler2D first, second;
uniform vec4 factors;

vec4 pixel(ivec2 p)
{
    return fetch(first, p) + factors * fetch(second, p);
}
