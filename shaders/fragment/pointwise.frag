// A pass of its own for a load, split, merge, multiply or cosine step, which defines value_at().

out vec4 result;

void main()
{
    result = value_at(coordinates(fragment_index()));
}
