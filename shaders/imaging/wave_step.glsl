// Each wave's amplitudes, moved by those fitted to wave_pull.glsl and by a part of their last move.
uniform sampler2D fitted, previous, pull;

const float MOMENTUM = 0.7;

vec4 pixel(ivec2 p)
{
    vec4 wave = fetch(fitted, p);
    vec2 sines = vec2(turn(0.5 * wave.x).y, turn(0.5 * wave.y).y);
    // The floor is for waves so slow that gradients say little about them.
    vec2 change = fetch(pull, p).zw / max(4.0 * dot(sines, sines), 1e-4);
    return vec4(wave.xy, wave.zw + change + MOMENTUM * (wave.zw - fetch(previous, p).zw));
}
