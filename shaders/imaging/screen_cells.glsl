// For each square cell of a picture's fine detail: its projections on two waves, or with the option
// POWER its mean square and the cell's tone. The detail is the difference of the two blurs in
// `blurs`.
uniform sampler2D blurs;
uniform int side;
uniform vec2 first, second;

vec4 pixel(ivec2 p)
{
    ivec2 corner = p * side, end = min(corner + side, textureSize(blurs, 0));
    vec4 sum = vec4(0.0);
    for (int y = corner.y; y < end.y; y++)
        for (int x = corner.x; x < end.x; x++) {
            vec2 both = fetch(blurs, ivec2(x, y)).xy, at = vec2(x, y);
            float detail = both.x - both.y;
            sum += POWER == 1 ? vec4(detail * detail, both.y, 0.0, 0.0)
                              : detail * vec4(turn(dot(first, at)), turn(dot(second, at)));
        }
    return sum / float((end.x - corner.x) * (end.y - corner.y));
}
