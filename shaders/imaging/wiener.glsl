// The Wiener filter conj(H) / (|H|^2 + balance |L|^2), with L the Laplacian of nearest neighbours.
// With `reblur`, that times H.
uniform BLOCK transfer; // conj(H)
uniform ivec3 size;
uniform float balance;
uniform bool reblur;

vec4 pixel(ivec2 xy)
{
    ivec3 k = ivec3(xy, target_layer);
    vec3 f = frequency(k, size);
    vec3 sines = vec3(turn(0.5 * f.x).y, turn(0.5 * f.y).y, turn(0.5 * f.z).y);
    float laplacian = 4.0 * dot(sines, sines);
    vec2 h = fetch(transfer, k).xy;
    vec2 above = reblur ? vec2(dot(h, h), 0.0) : h;
    return complex(above / max(dot(h, h) + balance * laplacian * laplacian, 1e-14));
}
