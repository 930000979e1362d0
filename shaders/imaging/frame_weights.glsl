// A weight that is zero at a gap's border, where half of the neighbours are valid, and rises to one
// within a few pixels.
uniform BLOCK density; // Of valid samples.
uniform float usual;

vec4 pixel(ivec2 xy)
{
    return real(smoothstep(0.6, 0.95, fetch(density, ivec3(xy, target_layer)).x / usual));
}
