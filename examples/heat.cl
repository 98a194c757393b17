/* One step of heat diffusion along a rod, in place. Each work-item overwrites an element that its
 * neighbours read. */
kernel void heat(global float *u, int n)
{
    int i = get_global_id(0);
    if (i > 0 && i < n - 1)
        u[i] = 0.5f * (u[i - 1] + u[i + 1]);
}
