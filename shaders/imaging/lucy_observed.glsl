// The samples that a tile's estimate predicts, and -1 where none was observed.
uniform BLOCK picture;
uniform BLOCK missing;      // With the option MISSING.
uniform ivec3 lead;         // Where the target begins in the tile.
uniform ivec3 origin, size; // Of what is both seen and predicted, in the tile.

vec4 pixel(ivec2 xy)
{
    ivec3 p = ivec3(xy, target_layer) + lead;
    bool seen = within(p, origin, size) && (MISSING == 0 || fetch(missing, p).x == 0.0);
    return real(seen ? max(fetch(picture, p).x, 0.0) : -1.0);
}
