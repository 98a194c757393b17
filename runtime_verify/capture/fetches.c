/* Notes whether the host ever fetches what kernels leave in a CL_MEM_USE_HOST_PTR buffer.
 * Enqueueing the command is enough, whether or not it blocks or has run yet. */
#include "runtime_verify/capture/layer.h"

void fetches_excuse(Buffer *buffer)
{
    if (buffer)
        buffer->whole->is_fetched = true;
}

void fetches_settle(const Buffer *whole)
{
    Line line;
    if (!(whole->flags & CL_MEM_USE_HOST_PTR) ||
        (whole->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) || !whole->last_launch ||
        whole->is_fetched || !record_claim(hash_word(whole->last_launch, whole->last_argument)) ||
        !line_start(&line, "unfetched"))
        return;
    line_id(&line, ",\"launch\":", whole->last_launch);
    fprintf(line.out, ",\"argument\":%u", whole->last_argument);
    line_finish(&line, true);
}

static void mark_fetched(Buffer *buffer)
{
    if (buffer && buffer->whole->last_launch)
        buffer->whole->is_fetched = true;
}

static cl_int fetched(cl_mem handle, cl_int status)
{
    if (status == CL_SUCCESS)
        LOCKED(mark_fetched(buffer_of(handle)));
    return status;
}

static void *map(cl_command_queue queue, cl_mem handle, cl_bool blocks, cl_map_flags flags,
                 size_t offset, size_t size, EVENTS, cl_int *error)
{
    void *memory = layer.driver.clEnqueueMapBuffer(queue, handle, blocks, flags, offset, size,
                                                   PASS_EVENTS, error);
    if (memory && !(flags & CL_MAP_WRITE_INVALIDATE_REGION))
        fetched(handle, CL_SUCCESS);
    return memory;
}

static cl_int read_range(cl_command_queue queue, cl_mem handle, cl_bool blocks, size_t offset,
                         size_t size, void *to, EVENTS)
{
    return fetched(handle, layer.driver.clEnqueueReadBuffer(queue, handle, blocks, offset, size, to,
                                                            PASS_EVENTS));
}

#define RECTANGLE                                                                                  \
    const size_t *from_origin, const size_t *to_origin, const size_t *region, size_t from_row,     \
        size_t from_slice, size_t to_row, size_t to_slice
#define PASS_RECTANGLE from_origin, to_origin, region, from_row, from_slice, to_row, to_slice

static cl_int read_rectangle(cl_command_queue queue, cl_mem handle, cl_bool blocks, RECTANGLE,
                             void *to, EVENTS)
{
    return fetched(handle, layer.driver.clEnqueueReadBufferRect(queue, handle, blocks,
                                                                PASS_RECTANGLE, to, PASS_EVENTS));
}

static cl_int copy_range(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                         size_t to_offset, size_t size, EVENTS)
{
    return fetched(from, layer.driver.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset,
                                                          size, PASS_EVENTS));
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, RECTANGLE, EVENTS)
{
    return fetched(
        from, layer.driver.clEnqueueCopyBufferRect(queue, from, to, PASS_RECTANGLE, PASS_EVENTS));
}

static cl_int copy_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                            const size_t *origin, const size_t *region, EVENTS)
{
    return fetched(from, layer.driver.clEnqueueCopyBufferToImage(queue, from, to, offset, origin,
                                                                 region, PASS_EVENTS));
}

static cl_int run_on_host(cl_command_queue queue, void (*function)(void *), void *data, size_t size,
                          cl_uint count, const cl_mem *handles, const void **places, EVENTS)
{
    const cl_int status = layer.driver.clEnqueueNativeKernel(queue, function, data, size, count,
                                                             handles, places, PASS_EVENTS);
    for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
        fetched(handles[i], status);
    return status;
}

static cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem *handles,
                      cl_mem_migration_flags flags, EVENTS)
{
    const cl_int status =
        layer.driver.clEnqueueMigrateMemObjects(queue, count, handles, flags, PASS_EVENTS);
    for (cl_uint i = 0; status == CL_SUCCESS && flags == CL_MIGRATE_MEM_OBJECT_HOST && i < count;
         i++)
        fetched(handles[i], status);
    return status;
}

void fetches_hook(cl_icd_dispatch *hooks)
{
    hooks->clEnqueueMapBuffer = map;
    hooks->clEnqueueReadBuffer = read_range;
    hooks->clEnqueueReadBufferRect = read_rectangle;
    hooks->clEnqueueCopyBuffer = copy_range;
    hooks->clEnqueueCopyBufferRect = copy_rectangle;
    hooks->clEnqueueCopyBufferToImage = copy_to_image;
    hooks->clEnqueueNativeKernel = run_on_host;
    hooks->clEnqueueMigrateMemObjects = migrate;
}
