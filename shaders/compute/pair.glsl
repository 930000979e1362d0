
// Two real values make one complex one.
#unless WRITTEN
complex $NAME_pair(Place p, uvec4 ahead)
{
    return complex($INNER(p, ahead).x, $INNER(Place(p.partner, p.at, p.edge), ahead + $SECOND).x);
}
#end
#for WRITTEN
void $NAME_pair(Place p, uvec4 ahead, $LANES re, $LANES im)
{
    $INNER(p, ahead, re, im);
    $INNER(Place(p.partner, p.at, p.edge), ahead + $SECOND, im, re);
}
#end
