
// A cosine transform of n values is a Fourier transform of L points between two shuffles, each with a
// factor. Types 2 to 4 take the even values upward and then the odd ones downward (Makhoul), and type
// 1 extends its line symmetrically. A sine transform reverses one side and negates the other's odd
// values. An index of NONE is past any extent.
#unless WRITTEN
complex $NAME_cosine(Place p, uvec4 ahead)
#end
#for WRITTEN
void $NAME_cosine(Place p, uvec4 ahead, $LANES re, $LANES im)
#end
{
    const uint n = $N, L = $POINTS, NONE = ~0u;
    const bool sine = $SINE;
    uint k = p.at.$AXIS + ahead.$AXIS, index = k;
    ahead.$AXIS = 0u;
#for PADDED
    bool inside = k < L;
    k = min(k, L - 1u);
#end
    complex factor = complex(1.0, 0.0);
#for EXTENDS
    index = min(k, L - k) - (sine ? 1u : 0u);
    factor.x = sine && k > n ? -1.0 : 1.0;
#end
#for TRIMS
    index = sine ? k - 1u : k;
    factor = sine ? complex(0.0, 1.0) : factor;
#end
#for ROTATES
    factor = $GAIN * root($ANGLE, $ROOTS);
#end
#for INTERLEAVES
    index = 2u * k < n ? 2u * k : 2u * n - 1u - 2u * k;
#end
#for ALTERNATES
    factor = index % 2u == 1u ? -factor : factor;
#end
#for WEIGHS
    factor *= $END ? $WEIGHT : 1.0;
#end
#for REVERSES
    index = n - 1u - index;
#end
#for PADDED
    index = inside ? index : NONE;
#end
    p.at.$AXIS = p.partner.$AXIS = index;
#for WRITTEN
#for REALFACTOR
    $INNER(p, ahead, factor.x * re, factor.x * im);
#end
#unless REALFACTOR
    $INNER(p, ahead, factor.x * re - factor.y * im, factor.x * im + factor.y * re);
#end
#end
#unless WRITTEN
    complex value = $INNER(p, ahead);
#for TWICE
    // Each point of type 3 also takes i times the value at n - k.
    p.at.$AXIS = p.partner.$AXIS = k == 0u || index == NONE ? NONE : sine ? k - 1u : n - k;
    value -= turn($INNER(p, ahead));
#end
#for REALFACTOR
    return factor.x * value;
#end
#unless REALFACTOR
    return times(value, factor);
#end
#end
}
