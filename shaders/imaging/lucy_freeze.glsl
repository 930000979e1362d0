// Under a zero edge the scene outside the picture is known, and is marked to stay as it is.
uniform BLOCK coverage;
uniform ivec3 origin, size; // Of the picture.

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer);
    return within(p, origin, size) ? fetch(coverage, p) : real(-1.0);
}
