/* Warnings that one obvious fact does not settle. */
kernel void both_sides_ragged(global float *v, local float *corner, int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    if (get_local_id(0) == 0 && get_local_id(1) == 0)
        *corner = v[y * width + x];
    barrier(CLK_LOCAL_MEM_FENCE); // expect: warning barrier-divergence
    v[y * width + x] -= *corner;
}

kernel void two_buffers_one_short(global const short *from, global int *to, int last)
{
    int i = get_global_id(0);
    if (i <= last)
        to[i] = from[i]; // expect: warning out-of-bounds
}
