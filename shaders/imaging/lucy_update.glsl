// One Richardson-Lucy step. `coverage` is the part of a pixel's light that was seen, so pixels at a
// border and beyond it are corrected by that part alone. At -1 a pixel stays as it is. The first
// constant is the least coverage, and the second asks for the plain convolution.
float epilogue(float correction, float estimate, float coverage, vec4 constants)
{
    float factor = coverage < -0.5 ? 1.0 : 1.0 + correction / max(coverage, constants.x);
    return constants.y != 0.0 ? correction : estimate * max(factor, 0.0);
}
