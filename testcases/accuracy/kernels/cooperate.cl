/* Correct kernels whose every barrier is needed, for the quick form of the mutation benchmark. */
#define SIDE 8

kernel void largest(global const int *v, global int *out, local int *part)
{
    int me = get_local_id(0);
    part[me] = v[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = get_local_size(0) / 2; gap > 0; gap /= 2) {
        if (me < gap)
            part[me] = max(part[me], part[me + gap]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = part[0];
}

__attribute__((reqd_work_group_size(SIDE, SIDE, 1)))
kernel void relax_block(global float *field, int sweeps)
{
    local float block[SIDE][SIDE];
    int x = get_local_id(0), y = get_local_id(1);
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float value = field[at];
    for (int s = 0; s < sweeps; s++) {
        block[y][x] = value;
        barrier(CLK_LOCAL_MEM_FENCE);
        value = (block[y][(x + 1) % SIDE] + block[(y + 1) % SIDE][x]) / 2;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    field[at] = value;
}

kernel void nibble_counts(global const uint *v, global uint *counts)
{
    local uint bins[16];
    int me = get_local_id(0);
    if (me < 16)
        bins[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&bins[v[get_global_id(0)] & 15]);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < 16)
        atomic_add(&counts[me], bins[me]);
}
