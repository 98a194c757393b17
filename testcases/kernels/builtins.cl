/* Builtins that touch memory, and the types that carry accesses. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void vector_stores_overlap(global const float4 *in, global float *out)
{
    vstore4(in[get_global_id(0)], 0, out + 3 * get_global_id(0)); // expect: write-collision
}

kernel void three_lanes_are_packed(global const float3 *in, global float *out)
{
    vstore3(in[get_global_id(0)], get_global_id(0), out);
}

kernel void halves_in_place(global half *v)
{
    size_t i = get_global_id(0);
    vstore_half2_rte(vload_half2(i + 1, v), i, v); // expect: neighbor-write
}

kernel void aligned_halves_leave_a_gap(global half *v)
{
    size_t i = get_global_id(0);
    vstorea_half3((float3)vload_half(4 * i + 7, v), i, v);
}

kernel void result_through_a_pointer(global const double *x, global double *whole, global double *rest)
{
    size_t i = get_global_id(0);
    rest[i] = modf(x[i], &whole[i / 2]); // expect: write-collision
}

kernel void exponents_are_narrower(global const double *x, global int *exponent, global double *rest)
{
    size_t i = get_global_id(0);
    rest[i] = frexp(x[i], &exponent[i]);
}

typedef struct {
    float mass;
    union {
        int bits;
        float charge;
    };
} Particle;

kernel void struct_copy(global Particle *p)
{
    p[get_global_id(0)] = p[get_global_id(0) + 1]; // expect: neighbor-write
}

kernel void union_members_overlap(global Particle *p)
{
    p[get_global_id(0)].charge = p[get_global_id(0) + 1].bits; // expect: neighbor-write
}

kernel void fields_apart(global Particle *p)
{
    p[get_global_id(0)].charge = p[get_global_id(0) + 1].mass;
}

typedef struct {
    int size[3];
    long stride[3];
} Layout;

long place(Layout layout, int x, int y, int z)
{
    layout.stride[0] = 1;
    return x * layout.stride[0] + y * layout.stride[1] + z * layout.stride[2];
}

kernel void strides_in_a_struct_argument(global float *v, Layout layout)
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x < layout.size[0] && y < layout.size[1] && z < layout.size[2])
        v[place(layout, x, y, z)] += 1;
}

kernel void pixels_collide(read_only image2d_t in, write_only image2d_t out)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at / 2, read_imagef(in, at)); // expect: write-collision
}

kernel void pixels_apart(read_only image2d_t in, write_only image2d_t out, sampler_t clamped)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at.yx, read_imagef(in, clamped, at - 1));
}

kernel void index_from_builtins(global int *v)
{
    int4 ids = (int4)(get_global_id(0)) + (int4)(0, 1, 2, 3);
    int own = shuffle(ids, (uint4)(3, 2, 1, 0)).w;
    int also_own = select(0, clamp(convert_int_rtp(own - 0.5f), 0, INT_MAX), any(ids > -1));
    printf("%d\n", own);
    v[mad24(own, 1, 0)] = v[as_int(as_uchar4(also_own))] + 1;
}

kernel void float_sum_by_compare_and_swap(global const float *v, volatile global float *sum)
{
    float old, seen = *sum;
    do {
        old = seen;
        seen = as_float(atomic_cmpxchg((volatile global int *)sum, as_int(old), as_int(old + v[get_global_id(0)])));
    } while (as_int(seen) != as_int(old));
}

kernel void plain_read_of_a_counter(global int *count, global int *out)
{
    atomic_dec(count); // expect: neighbor-write
    out[get_global_id(0)] = *count;
}

void external(global int *p);
int external_value(int x);

kernel void no_body(global int *v)
{
    external(v); // expect: warning analysis-incomplete
}

kernel void no_body_and_no_pointer(global int *v)
{
    v[get_global_id(0)] = external_value(v[get_global_id(0)]);
}
