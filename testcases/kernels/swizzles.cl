// A store to several lanes writes the whole vector.

kernel void halves_by_parity(global float4 *v)
{
    size_t i = get_global_id(0);
    if (i % 2)
        v[i / 2].hi = (float2)(1);
    else
        v[i / 2].lo = (float2)(2); // expect: missing-barrier
}

kernel void lanes_by_parity(global float4 *v)
{
    size_t i = get_global_id(0);
    if (i % 2)
        v[i / 2].x = 1;
    else
        v[i / 2].y = 2;
}

// The lane that neighbours read is stored back as it was.
kernel void move_by_neighbours_mass(global float4 *body)
{
    size_t i = get_global_id(0);
    body[i].xyz += body[i + 1].w;
}
