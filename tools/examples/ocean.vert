#version 330 core
// A grid that is even on the screen, laid on the sea and moved by the waves. Height is z.
uniform int grid;
uniform float metres[3];
uniform sampler2DArray cascades;
out vec2 ground;
out vec3 ray; // From the eye.

void main()
{
    const float eye_height = 9.0, horizon = 0.62;
    const vec2 zoom = vec2(1.3, 1.3 * 16.0 / 9.0);
    vec2 cell = vec2(gl_VertexID >> 1, gl_InstanceID + (gl_VertexID & 1)) / float(grid);
    float depth = eye_height * zoom.y / mix(2.2, 0.005, cell.y);
    ground = vec2((cell.x - 0.5) * 2.6 / zoom.x, 1.0) * depth;
    ray = vec3(ground, -eye_height);
    // Waves that are finer than the grid come from a mipmap, in which they have averaged out.
    for (int cascade = 0; cascade < metres.length(); cascade++)
        ray += textureLod(cascades, vec3(ground / metres[cascade], 2 * cascade),
                          log2(3.0 * depth / metres[cascade])).xyz;
    gl_Position = vec4(ray.x * zoom.x, ray.z * zoom.y + horizon * ray.y, ray.y - 2.0, ray.y);
}
