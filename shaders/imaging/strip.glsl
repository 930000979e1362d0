// Rows of a part of a block, counted through its layers and packed tight, on their way to the host.
uniform BLOCK block;
uniform ivec3 origin, size; // Of the part.
uniform int first;

vec4 pixel(ivec2 p)
{
    int index = p.y * target_size.x + p.x;
    int row = min(first + index / size.x, size.y * size.z - 1);
    return fetch(block, origin + ivec3(index % size.x, row % size.y, row / size.y));
}
