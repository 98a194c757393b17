/* Sums squares within each group. The barrier before the loop does not order its trips. */
kernel void energy(global const float *wave, global float *per_group, local float *part)
{
    int me = get_local_id(0);
    float x = wave[get_global_id(0)];
    part[me] = x * x;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        if (me < gap)
            part[me] += part[me + gap];
    }
    if (me == 0)
        per_group[get_group_id(0)] = part[0];
}
