#version 330 core
// Squeezes light into the display's range.
uniform sampler2D frame;
in vec2 place;
out vec4 colour;

void main()
{
    vec3 light = texture(frame, place).rgb;
    colour = vec4(pow(1.0 - exp(-light), vec3(1.0 / 2.2)), 1.0);
}
