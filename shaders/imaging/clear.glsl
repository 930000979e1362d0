// Zero everywhere.
vec4 pixel(ivec2 p)
{
    return vec4(0.0);
}
