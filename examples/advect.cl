/* An attempt to cure an in-place update with a barrier, which does nothing at the edges of groups. */
kernel void advect(global float *density, float speed)
{
    size_t i = get_global_id(0);
    float flow = speed * (density[i + 1] - density[i]);
    barrier(CLK_GLOBAL_MEM_FENCE);
    density[i] += flow;
}
