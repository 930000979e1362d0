// Square blocks of a picture, each under Hann's window, stacked one below another.
uniform sampler2D source;
uniform vec4 weights;     // Of the source's channels.
uniform vec4 corners[32]; // The left and the top of each block.

vec4 pixel(ivec2 p)
{
    int side = target_size.x, block = p.y / side;
    p.y -= block * side;
    vec2 t = 0.5 * (vec2(p) + 0.5) / float(side);
    float root = turn(t.x).y * turn(t.y).y;
    return real(root * root * dot(fetch(source, ivec2(corners[block].xy) + p), weights));
}
