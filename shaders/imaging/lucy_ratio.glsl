// Observed over predicted, less one, where the picture was observed. Elsewhere there is nothing to
// correct. `bright` is light that was blurred apart. The first constant is the transforms' rounding
// error, which makes black over black one, and the second asks for the plain convolution.
float epilogue(float blurred, float observed, float bright, vec4 constants)
{
    float predicted = max(blurred, 0.0) + bright;
    float ratio = observed < 0.0 ? 0.0 : (observed - predicted) / max(predicted, constants.x);
    return constants.y != 0.0 ? blurred : ratio;
}
