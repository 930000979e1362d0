// What Richardson-Lucy's convolutions do to each result. One function serves both, so that they can
// share a program. The second constant says which it is.
const float LUCY_RATIO = 1.0, LUCY_UPDATE = 2.0; // Anything else leaves the result as it is.

// Observed over predicted, less one, where the picture was observed. Elsewhere there is nothing to
// correct. `bright` is light that was blurred apart. `noise` is the transforms' rounding error,
// which makes black over black one.
float lucy_ratio(float blurred, float observed, float bright, float noise)
{
    float predicted = max(blurred, 0.0) + bright;
    return observed < 0.0 ? 0.0 : (observed - predicted) / max(predicted, noise);
}

// `coverage` is the part of a pixel's light that was seen, so pixels at a border and beyond it are
// corrected by that part alone. At -1 a pixel stays as it is.
float lucy_update(float correction, float estimate, float coverage, float least_coverage)
{
    float factor = coverage < -0.5 ? 1.0 : 1.0 + correction / max(coverage, least_coverage);
    return estimate * max(factor, 0.0);
}

// The third constant is 0 where the second operand stands in for none.
float epilogue(float value, float first, float second, vec4 constants)
{
    second = constants.z != 0.0 ? second : 0.0;
    if (constants.y == LUCY_RATIO)
        return lucy_ratio(value, first, second, constants.x);
    return constants.y == LUCY_UPDATE ? lucy_update(value, first, second, constants.x) : value;
}
