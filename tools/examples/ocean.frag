#version 330 core
// Water that mirrors the sky, with foam where the crests crowd together.
uniform float metres[3];
uniform sampler2DArray cascades;
in vec2 ground;
in vec3 ray;
out vec4 colour;

void main()
{
    const vec3 haze = vec3(0.485, 0.612, 0.755), sun = vec3(0.2, 0.92, 0.337);
    vec3 surface = vec3(0.0);
    for (int cascade = 0; cascade < metres.length(); cascade++)
        surface += texture(cascades, vec3(ground / metres[cascade], 2 * cascade + 1)).xyz;
    vec3 normal = normalize(vec3(-surface.xy, 1.0)), view = normalize(ray);
    vec3 bounce = reflect(view, normal);
    vec3 sky = mix(haze, vec3(0.08, 0.22, 0.5), sqrt(abs(bounce.z))) +
               vec3(14.0, 12.0, 9.0) * pow(max(dot(bounce, sun), 0.0), 400.0);
    float mirrored = 0.02 + 0.98 * pow(1.0 - clamp(dot(-view, normal), 0.0, 1.0), 5.0);
    vec3 light = mix(vec3(0.003, 0.035, 0.06), sky, mirrored);
    light = mix(light, vec3(0.7), smoothstep(0.55, 0.9, surface.z));
    light = mix(haze, light, exp(-length(ray) / 1500.0));
    colour = vec4(pow(light, vec3(1.0 / 2.2)), 1.0);
}
