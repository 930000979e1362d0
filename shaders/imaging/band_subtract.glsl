// A picture less its bands. Each node, `spacing` pixels from the next, holds a plane wave: its
// complex amplitude there, and its frequency. A pixel blends those of the four nodes round it.
// With the option PROPORTIONAL the bands are a part of the tone, and are divided out.
uniform sampler2D plane, nodes;
uniform int spacing;

vec4 pixel(ivec2 p)
{
    float value = fetch(plane, p).x, bands = 0.0;
    for (int i = 0; i < 4; i++) {
        ivec2 node = p / spacing + ivec2(i & 1, i >> 1);
        vec4 wave = fetch(nodes, node);
        vec2 offset = vec2(p - node * spacing), tent = 1.0 - abs(offset) / float(spacing);
        bands += tent.x * tent.y * times(wave.xy, turn(dot(wave.zw, offset))).x;
    }
    return real(PROPORTIONAL == 1 ? value / max(1.0 + bands, 0.2) : value - bands);
}
