/* Follows each kernel's arguments, and records a launch unless an equal one was recorded. Launches
 * are compared by what the analysis can see, so fresh buffers of the same sizes make no new one. */
#include "runtime_verify/capture/layer.h"
#include "runtime_verify/capture/record.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Launches that differ only in values. */
typedef struct {
    unsigned count;
    uint64_t last; /* the id of the last one that was listed */
    Extremes *extremes;
} Series;

typedef struct {
    cl_program program;
    char *name;
    uint64_t program_id, identity; /* found at the first launch */
    uint64_t layout; /* a hash of the arguments without their values; 0 if out of date */
    cl_uint count;
    Argument arguments[];
} KernelState;

typedef struct {
    cl_uint dimensions;
    const size_t *offset, *global, *local;
} Sizes;

static KernelState *state_of(cl_kernel kernel)
{
    return (KernelState *)(uintptr_t)table_get(&layer.kernels, (uintptr_t)kernel);
}

static void assign(Argument *argument, size_t size, const void *value, Buffer *held)
{
    buffer_drop(argument->buffer);
    argument->buffer = held;
    if (held || !value || !argument->value || argument->size != size) {
        free(argument->value);
        argument->value = held || !value ? NULL : record_alloc(size, 1);
    }
    argument->size = held ? 0 : size;
    if (argument->value && value)
        memcpy(argument->value, value, size);
}

/* A handle's state stays until the driver uses the handle again. */
static void replace(cl_kernel kernel, KernelState *state, cl_kernel original)
{
    KernelState *old = state_of(kernel);
    for (cl_uint i = 0; old && i < old->count; i++)
        assign(&old->arguments[i], 0, NULL, NULL);
    free(old ? old->name : NULL);
    free(old);
    const KernelState *from = state_of(original);
    for (cl_uint i = 0; state && from && i < state->count; i++) {
        const Argument *argument = &from->arguments[i];
        if (argument->buffer)
            argument->buffer->holders++;
        assign(&state->arguments[i], argument->size, argument->value, argument->buffer);
    }
    table_set(&layer.kernels, (uintptr_t)kernel, (uintptr_t)state);
}

static cl_kernel made(cl_kernel kernel, cl_kernel original)
{
    if (!kernel)
        return NULL;
    cl_uint count = 0;
    size_t size = 0;
    layer.driver.clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    layer.driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = record_alloc(size + 1, 1);
    KernelState *state = name ? record_alloc(1, sizeof *state + count * sizeof(Argument)) : NULL;
    if (state) {
        state->name = name;
        state->count = count;
        layer.driver.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
        layer.driver.clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &state->program,
                                     NULL);
    } else {
        free(name);
    }
    LOCKED(replace(kernel, state, original));
    return kernel;
}

static cl_kernel create(cl_program program, const char *name, cl_int *error)
{
    return made(layer.driver.clCreateKernel(program, name, error), NULL);
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *error)
{
    return made(layer.driver.clCloneKernel(original, error), original);
}

static cl_int create_all(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out)
{
    cl_uint own = 0, *count = count_out ? count_out : &own;
    const cl_int status = layer.driver.clCreateKernelsInProgram(program, room, kernels, count);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels && i < *count; i++)
        made(kernels[i], NULL);
    return status;
}

static void note_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    KernelState *state = state_of(kernel);
    cl_mem handle = NULL;
    if (value && size == sizeof(cl_mem))
        memcpy((void *)&handle, value, size);
    if (!state || index >= state->count)
        return;
    Argument *argument = &state->arguments[index];
    Buffer *held = handle ? buffer_hold(handle) : NULL;
    if (held != argument->buffer ||
        (!held && (size != argument->size || !value != !argument->value)))
        state->layout = 0;
    assign(argument, size, value, held);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const cl_int status = layer.driver.clSetKernelArg(kernel, index, size, value);
    if (status == CL_SUCCESS)
        LOCKED(note_argument(kernel, index, size, value));
    return status;
}

static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    const cl_int status = layer.driver.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS)
        LOCKED(note_argument(kernel, index, 0, NULL));
    return status;
}

static bool overlap(const Buffer *a, const Buffer *b)
{
    return (a->whole == b->whole || (a->flags & b->flags & CL_MEM_USE_HOST_PTR)) &&
           a->start < b->start + b->size && b->start < a->start + a->size;
}

/* Of the buffers that overlap one, directly or through others, the one that starts first. */
static unsigned base_of(const KernelState *state, unsigned index)
{
    const Buffer *own = state->arguments[index].buffer;
    for (unsigned i = 0; i < state->count; i++) {
        const Buffer *other = state->arguments[i].buffer;
        if (other && overlap(own, other) &&
            (other->start < own->start || (other->start == own->start && i < index)))
            return base_of(state, i);
    }
    return index;
}

static uint64_t offset_in_base(const KernelState *state, const Argument *argument)
{
    return argument->buffer->start - state->arguments[argument->base].buffer->start;
}

static uint64_t find_layout(KernelState *state)
{
    if (!state->identity) {
        state->program_id = table_get(&layer.programs, (uintptr_t)state->program);
        state->identity = hash_bytes(state->program_id, state->name, strlen(state->name));
    }
    uint64_t id = state->identity;
    for (cl_uint i = 0; i < state->count; i++) {
        Argument *argument = &state->arguments[i];
        const Buffer *buffer = argument->buffer;
        id = hash_word(id, 2 * argument->size + !argument->value);
        if (!buffer)
            continue;
        argument->base = base_of(state, i);
        for (argument->store = 0; !state->arguments[argument->store].buffer ||
                                  state->arguments[argument->store].buffer->whole != buffer->whole;)
            argument->store++;
        const uint64_t facts[] = {buffer->size, buffer->flags, argument->store, argument->base,
                                  offset_in_base(state, argument)};
        id = hash_bytes(id, facts, sizeof facts);
    }
    return id;
}

static void add_sizes(const Line *line, const char *key, const size_t *sizes, cl_uint count)
{
    fprintf(line->out, ",\"%s\":[", key);
    for (cl_uint d = 0; d < count; d++)
        fprintf(line->out, "%s%zu", d ? "," : "", sizes ? sizes[d] : 0);
    fputc(']', line->out);
}

static void add_arguments(const Line *line, const KernelState *state)
{
    fputs(",\"arguments\":[", line->out);
    for (cl_uint i = 0; i < state->count; i++) {
        const Argument *argument = &state->arguments[i];
        fputs(i ? ",{" : "{", line->out);
        if (argument->buffer)
            fprintf(line->out,
                    "\"size\":%" PRIu64 ",\"flags\":%" PRIu64
                    ",\"store\":%u,\"base\":%u,\"at\":%" PRIu64,
                    argument->buffer->size, argument->buffer->flags & UINT32_MAX, argument->store,
                    argument->base, offset_in_base(state, argument));
        else if (argument->value)
            line_hex(line, "\"value\":", argument->value, argument->size);
        else if (argument->size)
            fprintf(line->out, "\"local\":%zu", argument->size);
        fputc('}', line->out);
    }
    fputc(']', line->out);
}

/* Returns the id that stands for the launch, and whether it is yet to be written. */
static uint64_t identify(KernelState *state, Sizes sizes, bool *is_new)
{
    uint64_t id = state->layout = state->layout ? state->layout : find_layout(state);
    for (cl_uint d = 0; d < sizes.dimensions; d++)
        id = hash_word(hash_word(hash_word(id, sizes.global[d]), sizes.local ? sizes.local[d] : 0),
                       sizes.offset ? sizes.offset[d] : 0);
    Series *series = (Series *)(uintptr_t)table_get(&layer.series, id);
    if (series && series->extremes) {
        extremes_update(series->extremes, state->arguments, state->count);
        return series->last;
    }
    if (!series) {
        series = record_alloc(1, sizeof *series);
        table_set(&layer.series, id, (uintptr_t)series);
    }
    for (cl_uint i = 0; i < state->count; i++)
        if (state->arguments[i].value)
            id = hash_bytes(id, state->arguments[i].value, state->arguments[i].size);
    *is_new = record_claim(id);
    if (series && *is_new && id != series->last) {
        series->last = id;
        if (++series->count == LISTED_LAUNCHES)
            series->extremes = extremes_new(id, state->arguments, state->count);
    }
    return id;
}

/* Returns the id of a launch that is new, whose `line` then lacks only its end, or else 0. */
static uint64_t note_launch(cl_kernel kernel, Sizes sizes, Line *line)
{
    KernelState *state = state_of(kernel);
    if (!state)
        return 0;
    bool is_new = false;
    const uint64_t id = identify(state, sizes, &is_new);
    for (cl_uint i = 0; i < state->count; i++)
        if (state->arguments[i].buffer) {
            state->arguments[i].buffer->whole->last_launch = id;
            state->arguments[i].buffer->whole->last_argument = state->arguments[i].store;
        }
    if (!is_new || !line_start(line, "launch"))
        return 0;
    line_id(line, ",\"id\":", id);
    line_id(line, ",\"program\":", state->program_id);
    line_hex(line, ",\"kernel\":", state->name, strlen(state->name));
    add_sizes(line, "global", sizes.global, sizes.dimensions);
    add_sizes(line, "offset", sizes.offset, sizes.dimensions);
    add_arguments(line, state);
    return id;
}

/* Comes before the driver sees the launch, which may be the one that ends the process. */
static uint64_t record_launch(cl_command_queue queue, cl_kernel kernel, Sizes sizes)
{
    Line line;
    uint64_t id = 0;
    if (sizes.global && sizes.dimensions >= 1 && sizes.dimensions <= 3)
        LOCKED(id = note_launch(kernel, sizes, &line));
    if (!id)
        return 0;
    if (sizes.local) {
        add_sizes(&line, "local", sizes.local, sizes.dimensions);
    } else {
        cl_device_id device = NULL;
        size_t limit = 0;
        layer.driver.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                                           NULL);
        layer.driver.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
                                              sizeof limit, &limit, NULL);
        fprintf(line.out, ",\"limit\":%zu", limit);
    }
    line_finish(&line, true);
    return id;
}

/* An equal launch may yet succeed, and is then recorded again. */
static cl_int concluded(uint64_t id, cl_int status)
{
    Line line;
    if (id && status != CL_SUCCESS && line_start(&line, "refused")) {
        line_id(&line, ",\"launch\":", id);
        line_finish(&line, true);
        LOCKED(table_set(&layer.written, id, 0));
    }
    return status;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    const uint64_t id = record_launch(queue, kernel, (Sizes){dimensions, offset, global, local});
    return concluded(id,
                     layer.driver.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global,
                                                         local, wait_count, waits, event));
}

static cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                          const cl_event *waits, cl_event *event)
{
    static const size_t one = 1;
    const uint64_t id = record_launch(queue, kernel, (Sizes){1, NULL, &one, &one});
    return concluded(id, layer.driver.clEnqueueTask(queue, kernel, wait_count, waits, event));
}

void kernels_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateKernel = create;
    hooks->clCloneKernel = clone_kernel;
    hooks->clCreateKernelsInProgram = create_all;
    hooks->clSetKernelArg = set_argument;
    hooks->clSetKernelArgSVMPointer = set_pointer;
    hooks->clEnqueueNDRangeKernel = launch;
    hooks->clEnqueueTask = launch_task;
}
