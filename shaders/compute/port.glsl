
// Moves a place to where its value is stored, and says whether the array has one there. A place
// outside is moved inside, so that loads need no branch.
bool $NAME_find(inout Place p, inout uvec4 ahead, out bool mirrored)
{
    const uvec4 extent = $EXTENT;
    bool held = true;
    mirrored = false;
#for MOVED
    p.at.$c += ahead.$c;
    ahead.$c = 0u;
#end
#for HALF
    const uvec4 whole = $WHOLE;
    mirrored = 2u * p.at.w > whole.w;
    held = p.at.w < whole.w;
#for WRITTEN
    // Lines that are their own mirror image would write each value twice.
    held = held && !(mirrored && 2u * p.at.w % $PERIOD == 0u);
#end
#end
#for MIRRORED
    p.at.$c = mirrored && p.at.$c > 0u ? whole.$c - p.at.$c : p.at.$c;
#end
#for CLIPPED
    if (p.edge) {
        held = held && p.at.$c + ahead.$c < extent.$c;
#unless WRITTEN
        p.at.$c = min(p.at.$c + ahead.$c, extent.$c - 1u);
        ahead.$c = 0u;
#end
    }
#end
#for CENTRED
    p.at.$c += $SIZE.$c / 2u;
    p.at.$c = min(p.at.$c, p.at.$c - $SIZE.$c);
#end
    return held;
}

#unless WRITTEN
complex $NAME_read(Place p, uvec4 ahead)
{
    bool mirrored, held = $NAME_find(p, ahead, mirrored);
    complex value = $INNER(p, ahead);
#for WINDOWED
    {
        // A polynomial in sin^2(pi i / n), which keeps its precision where the window is small.
        real s = root(p.at.$c + ahead.$c, uvec3($COARSE.$c, $FINE.$c, $BITS.$c)).y;
        value *= $WINDOW;
    }
#end
    return held ? (mirrored ? conjugate(value) : value) : ZERO;
}
#end
#for WRITTEN
void $NAME_write(Place p, uvec4 ahead, $LANES re, $LANES im)
{
    bool mirrored, held = $NAME_find(p, ahead, mirrored);
    if (held)
        $INNER(p, ahead, re, mirrored ? -im : im);
}
#end
