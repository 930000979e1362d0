// A weight that falls with the variation round a pixel in what the bands leave. It is one half
// where the mean square is `tolerance` times the bands' squared amplitude, whatever the picture's
// units.
uniform sampler2D rest, nodes;
uniform int spacing;
uniform float tolerance; // Zero weighs all pixels alike.

vec4 pixel(ivec2 p)
{
    vec2 amplitude = fetch(nodes, (p + spacing / 2) / spacing).xy;
    if (PROPORTIONAL == 1)
        amplitude *= fetch(rest, p).x;
    float level = tolerance * dot(amplitude, amplitude) + 1e-20;
    return real(tolerance > 0.0 ? level / (level + variation(rest, p)) : 1.0);
}
