// Adds to the result so far what one screen's filter changes, where that screen lies.
uniform sampler2D so_far, source, filtered, cover;

vec4 pixel(ivec2 p)
{
    return fetch(so_far, p) + fetch(cover, p).x * (fetch(filtered, p) - fetch(source, p));
}
