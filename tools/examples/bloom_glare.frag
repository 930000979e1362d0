#version 330 core
// What the lens makes of a point of light: the point itself, a halo and six spikes.
uniform vec2 size;
uniform float reach;
out vec4 glare;

void main()
{
    vec2 offset = floor(gl_FragCoord.xy) - floor(size / 2.0);
    float radius = length(offset);

    // Diffraction spreads red light further than blue.
    vec3 spread = radius / vec3(1.15, 1.0, 0.85);
    vec3 halo = 4e-4 * pow(1.0 + spread * spread / 16.0, vec3(-1.5));
    float spikes = 0.0;
    for (int blade = 0; blade < 3; blade++) {
        float angle = radians(15.0 + 60.0 * float(blade));
        float across = dot(offset, vec2(-sin(angle), cos(angle)));
        spikes += exp(-across * across);
    }
    vec3 scattered = halo + 3e-4 * spikes / (1.0 + spread * spread / 60.0);
    float fade = 1.0 - smoothstep(0.0, reach, radius);
    glare = vec4(scattered * fade + (radius == 0.0 ? 0.94 : 0.0), 0.0);
}
