/* Notes whether the host ever fetches what kernels leave in a CL_MEM_USE_HOST_PTR buffer.
 * Enqueueing the command is enough, whether or not it blocks or has run yet. */
#include "runtime_verify/capture/layer.h"

#include <string.h>

void fetches_excuse(Buffer *buffer)
{
    if (buffer)
        buffer->whole->is_fetched = true;
}

void fetches_note_use(Buffer *whole, Use use)
{
    if (whole->is_copy)
        memset(whole->uses, 0, sizeof whole->uses);
    whole->is_copy = false;
    size_t at = 0;
    while (at + 1 < KEPT_USES && whole->uses[at].launch != use.launch)
        at++;
    memmove(whole->uses + 1, whole->uses, at * sizeof use);
    whole->uses[0] = use;
}

static void record_unfetched(Use use, bool is_copied)
{
    Line line;
    if (!use.launch || !record_claim(hash_word(use.launch, 2 * use.argument + is_copied)) ||
        !line_start(&line, "unfetched"))
        return;
    line_id(&line, ",\"launch\":", use.launch);
    fprintf(line.out, ",\"argument\":%u,\"copied\":%s", use.argument, is_copied ? "true" : "false");
    line_finish(&line, true);
}

/* A buffer that its last launch only reads has carried data to that launch. A copy has no such
 * purpose, so whichever launch wrote the original counts. */
void fetches_settle(const Buffer *whole)
{
    if (!(whole->flags & CL_MEM_USE_HOST_PTR) ||
        (whole->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) || whole->is_fetched)
        return;
    for (size_t i = 0; i < (whole->is_copy ? KEPT_USES : 1); i++)
        record_unfetched(whole->uses[i], whole->is_copy);
}

static void mark_fetched(Buffer *buffer)
{
    if (buffer && buffer->whole->uses[0].launch)
        buffer->whole->is_fetched = true;
}

/* The result moves on, and it is now the copy that must be fetched. */
static void mark_copied(Buffer *from, Buffer *to)
{
    if (from && to && from->whole == to->whole)
        return;
    mark_fetched(from);
    if (!from || !to || !from->whole->uses[0].launch)
        return;
    memcpy(to->whole->uses, from->whole->uses, sizeof to->uses);
    to->whole->is_copy = true;
}

static cl_int copied(cl_mem from, cl_mem to, cl_int status)
{
    if (status == CL_SUCCESS)
        LOCKED(mark_copied(buffer_of(from), buffer_of(to)));
    return status;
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
    return copied(from, to,
                  layer.driver.clEnqueueCopyBuffer(queue, from, to, from_offset, to_offset, size,
                                                   PASS_EVENTS));
}

static cl_int copy_rectangle(cl_command_queue queue, cl_mem from, cl_mem to, RECTANGLE, EVENTS)
{
    return copied(
        from, to,
        layer.driver.clEnqueueCopyBufferRect(queue, from, to, PASS_RECTANGLE, PASS_EVENTS));
}

static cl_int copy_to_image(cl_command_queue queue, cl_mem from, cl_mem to, size_t offset,
                            const size_t *origin, const size_t *region, EVENTS)
{
    return copied(from, to,
                  layer.driver.clEnqueueCopyBufferToImage(queue, from, to, offset, origin, region,
                                                          PASS_EVENTS));
}

static cl_int copy_from_image(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *origin,
                              const size_t *region, size_t offset, EVENTS)
{
    return copied(from, to,
                  layer.driver.clEnqueueCopyImageToBuffer(queue, from, to, origin, region, offset,
                                                          PASS_EVENTS));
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
    hooks->clEnqueueCopyImageToBuffer = copy_from_image;
    hooks->clEnqueueNativeKernel = run_on_host;
    hooks->clEnqueueMigrateMemObjects = migrate;
}
