// For each square cell of a picture: the part of its pixels' sides that are edges, its tone, and
// the parts of its pixels that differ from nearly all their neighbours, and from all.
uniform sampler2D plane;
uniform int side;
uniform float least_step; // Between two pixels that differ.

vec4 pixel(ivec2 p)
{
    ivec2 last = textureSize(plane, 0) - 1, corner = p * side, end = min(corner + side, last + 1);
    vec4 sum = vec4(0.0);
    for (int y = corner.y; y < end.y; y++)
        for (int x = corner.x; x < end.x; x++) {
            float centre = fetch(plane, ivec2(x, y)).x, sides = 0.0, around = 0.0;
            for (int j = -1; j <= 1; j++)
                for (int i = -1; i <= 1; i++) {
                    ivec2 q = max(last - abs(last - abs(ivec2(x + i, y + j))), 0);
                    float differs = step(least_step, abs(fetch(plane, q).x - centre));
                    sides += i * j == 0 ? differs : 0.0;
                    around += differs;
                }
            sum += vec4(sides / 4.0, centre, step(6.5, around), step(7.5, around));
        }
    // Dense specks must not outweigh the type beside them.
    sum /= float((end.x - corner.x) * (end.y - corner.y));
    return vec4(sum.xy, min(sum.zw, vec2(0.125, 0.0625)));
}
