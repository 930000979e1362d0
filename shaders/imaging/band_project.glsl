// Each node's amplitude as the pixels round it would have it, times their weight, which is blue.
// The fit is to the weighted gradients of what the bands leave, so a scene's edges count for
// little.
uniform sampler2D pull, weights; // Of wave_pull.glsl and band_weights.glsl.
uniform sampler2D nodes;
uniform sampler2D rest; // With the option PROPORTIONAL.
uniform int spacing;

vec4 pixel(ivec2 p)
{
    vec4 wave = fetch(nodes, p);
    ivec2 centre = p * spacing, first = max(centre - spacing + 1, 0);
    ivec2 end = min(centre + spacing, textureSize(pull, 0));
    vec3 sum = vec3(0.0);
    for (int y = first.y; y < end.y; y++)
        for (int x = first.x; x < end.x; x++) {
            vec2 offset = vec2(ivec2(x, y) - centre), tent = 1.0 - abs(offset) / float(spacing);
            ivec2 q = ivec2(x, y);
            float tone = PROPORTIONAL == 1 ? fetch(rest, q).x : 1.0;
            sum += tent.x * tent.y * tone *
                   vec3(fetch(pull, q).x * turn(-dot(wave.zw, offset)), fetch(weights, q).x * tone);
        }
    vec2 sines = vec2(turn(0.5 * wave.z).y, turn(0.5 * wave.w).y);
    return vec4(wave.xy * sum.z + sum.xy / max(2.0 * dot(sines, sines), 1e-9), sum.z, 0.0);
}
