/* Two of the other examples, cured as clvet advises. */
kernel void heat(global const float *u, global float *next, int n)
{
    int i = get_global_id(0);
    if (i > 0 && i < n - 1)
        next[i] = 0.5f * (u[i - 1] + u[i + 1]);
}

kernel void energy(global const float *wave, global float *per_group, local float *part)
{
    int me = get_local_id(0);
    float x = wave[get_global_id(0)];
    part[me] = x * x;
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (me < gap)
            part[me] += part[me + gap];
    }
    if (me == 0)
        per_group[get_group_id(0)] = part[0];
}
