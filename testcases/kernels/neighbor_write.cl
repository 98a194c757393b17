/* One fault, reached in every way that the language offers. */
#define CELL(i) field[(i)]

kernel void through_a_macro(global float *field)
{
    size_t i = get_global_id(0);
    CELL(i) = CELL(i + 1); // expect: neighbor-write
}

float right_of(global const float *p) { return p[1]; }

kernel void through_a_helper(global float *field)
{
    global float *own = field + get_global_id(0);
    *own = right_of(own); // expect: neighbor-write
}

typedef struct {
    global float *data;
    int pitch;
} View;

kernel void through_a_struct_in_two_dimensions(global float *field, int pitch)
{
    View views[2] = {{field, pitch}, {field, pitch}};
    int x = get_global_id(0), y = get_global_id(1);
    View *view = &views[x & 1];
    view->data[y * view->pitch + x] = view->data[(y + 1) * view->pitch + x]; // expect: neighbor-write
}

kernel void through_ids_in_a_vector(global float *field)
{
    int2 at = (int2)(get_global_id(0), 0) + (int2)(0, 1);
    at = at.xx + at.yy * (int2)(0, 1);
    field[at.x] = field[at.y]; // expect: neighbor-write
}

kernel void same_lane(global float4 *field)
{
    size_t i = get_global_id(0);
    field[i].y = field[i + 1].y; // expect: neighbor-write
}

kernel void other_lanes(global float4 *field)
{
    size_t i = get_global_id(0);
    field[i].xy += field[i + 1].zw;
}

kernel void through_a_cast(global uint *words)
{
    size_t i = get_global_id(0);
    words[i] = ((global uchar *)words)[4 * i + 4]; // expect: neighbor-write
}

kernel void bytes_of_its_own_word(global uint *words)
{
    size_t i = get_global_id(0);
    words[i] = ((global uchar *)words)[4 * i + 3];
}

kernel void only_in_one_mode(global float *field, int mode)
{
    size_t i = get_global_id(0);
    if (mode == 7)
        field[i] = field[i + 1]; // expect: neighbor-write
    else
        field[i] *= 2;
}

kernel void a_distance_that_can_be_large(global float *field, int apart)
{
    field[get_global_id(0)] = field[get_global_id(0) + apart];
}

kernel void a_distance_that_wraps(global float *field, uint apart)
{
    size_t i = get_global_id(0);
    field[i] = field[(i + apart) % get_global_size(0)]; // expect: neighbor-write
}

kernel void even_reads_odd(global float *field)
{
    size_t i = 2 * get_global_id(0);
    field[i] = field[i + 1] + field[i + 3];
}

typedef struct {
    int gap;
} Spacing;

// clvet: launch global-size=64 arg=spacing.gap=64
kernel void only_field_is_stated(global int *v, Spacing spacing)
{
    size_t i = get_global_id(0);
    v[i] = v[i + spacing.gap];
}

/* A width of 3 leaves one column to write, and so no race. The race is still an error. */
kernel void in_rows_that_skip_their_ends(global float *u, int width, int pitch)
{
    int x = get_global_id(0), at = get_global_id(1) * pitch + x;
    if (x > 0 && x < width - 1)
        u[at] = 0.5f * (u[at - 1] + u[at + 1]); // expect: neighbor-write
}

/* With no padding, each work-item would write just what it read. */
kernel void packs_rows_in_place(global float *m, int w, int h, int pitch)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < w && y < h)
        m[y * w + x] = 2 * m[y * pitch + x]; // expect: warning neighbor-write
}

kernel void last_trip_is_tested_at_the_end(global const float *in, global float *out, int n)
{
    local float tile[16];
    int l = get_local_id(0), done = 0;
    float sum = 0;
    do {
        tile[l] = in[done + l]; // expect: loop-missing-barrier
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[15 - l];
        done += 16;
    } while (done < n);
    out[get_global_id(0)] = sum;
}
