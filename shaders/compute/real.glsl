
// Real signals travel two at a time, as the real and imaginary parts of a complex one. Its spectrum
// at k and at -k, `low` and `high` here, holds the spectra of both at k.

void separate_pair(inout complex low, inout complex high)
{
    complex first = 0.5 * (low + conjugate(high));
    high = 0.5 * turn(low - conjugate(high));
    low = first;
}

// The imaginary part of a frequency that is its own mirror image is ignored, as FFTW ignores it.
void join_pair(inout complex low, inout complex high, bool own_mirror)
{
    complex first = own_mirror ? complex(low.x, 0.0) : low;
    complex second = turn(own_mirror ? complex(high.x, 0.0) : high);
    low = first - second;
    high = conjugate(first + second);
}

// The two may be the even and odd samples of one signal of length n. One more butterfly, with the
// twiddle exp(-2 pi i k / n), then gives its spectrum at k and at n / 2 - k.
void separate_halves(inout complex low, inout complex high, complex twiddle)
{
    separate_pair(low, high);
    high = times(high, twiddle);
    butterfly2(low, high);
    high = conjugate(high);
}

void join_halves(inout complex low, inout complex high, complex twiddle, bool own_mirror)
{
    high = conjugate(high);
    butterfly2(low, high);
    high = times(high, conjugate(twiddle));
    join_pair(low, high, own_mirror);
}

// With the twiddle exp(-pi i k / 2n), both signals' type 2 cosine transforms at k and at n - k.
void separate_cosines(inout complex low, inout complex high, complex twiddle)
{
    low = times(low, twiddle);
    high = times(high, conjugate(twiddle));
    butterfly2(low, high);
    high = -turn(high);
}
