/* Knows each buffer's size, flags and place, and whether the host fetches what kernels leave in it.
 * It never looks at contents. */
#include "runtime_verify/capture/layer.h"

#include <stdlib.h>

#define ACCESS_FLAGS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY)

static Buffer *buffer_of(cl_mem handle)
{
    return (Buffer *)(uintptr_t)table_get(&layer.buffers, (uintptr_t)handle);
}

Buffer *buffer_hold(cl_mem handle)
{
    Buffer *buffer = buffer_of(handle);
    if (buffer)
        buffer->holders++;
    return buffer;
}

void buffer_drop(Buffer *buffer)
{
    if (!buffer || --buffer->holders)
        return;
    if (buffer->whole != buffer)
        buffer_drop(buffer->whole);
    free(buffer);
}

/* The host can no longer fetch what this buffer holds. */
static void settle(const Buffer *buffer)
{
    Line line;
    if (!(buffer->flags & CL_MEM_USE_HOST_PTR) ||
        (buffer->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) ||
        !buffer->last_launch || buffer->is_fetched ||
        !record_claim(hash_word(buffer->last_launch, buffer->last_argument)) ||
        !line_start(&line, "unfetched"))
        return;
    line_id(&line, ",\"launch\":", buffer->last_launch);
    fprintf(line.out, ",\"argument\":%u", buffer->last_argument);
    line_finish(&line, true);
}

void buffers_finish(void)
{
    for (size_t i = 0; i < layer.buffers.capacity; i++)
        if (layer.buffers.slots[i].value)
            settle(((Buffer *)(uintptr_t)layer.buffers.slots[i].value)->whole);
}

static void add(cl_mem handle, Buffer facts, cl_mem parent)
{
    Buffer *buffer = record_alloc(1, sizeof *buffer);
    if (!buffer)
        return;
    *buffer = facts;
    Buffer *whole = buffer_hold(parent);
    buffer->whole = whole ? whole : buffer;
    buffer->references = buffer->holders = 1;
    buffer->whole->handles++;
    if (whole) {
        buffer->start += whole->start;
        buffer->flags |= whole->flags & (facts.flags & ACCESS_FLAGS ? ~ACCESS_FLAGS : ~0);
    }
    table_set(&layer.buffers, (uintptr_t)handle, (uintptr_t)buffer);
}

static cl_mem made(cl_mem handle, cl_mem_flags flags, size_t size, uint64_t start, cl_mem parent)
{
    if (handle)
        LOCKED(add(handle, (Buffer){.size = size, .flags = flags, .start = start}, parent));
    return handle;
}

static cl_mem create(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    return made(layer.driver.clCreateBuffer(context, flags, size, host, error), flags, size,
                flags & CL_MEM_USE_HOST_PTR ? (uintptr_t)host : 0, NULL);
}

static cl_mem create_with(cl_context context, const cl_mem_properties *properties,
                          cl_mem_flags flags, size_t size, void *host, cl_int *error)
{
    return made(
        layer.driver.clCreateBufferWithProperties(context, properties, flags, size, host, error),
        flags, size, flags & CL_MEM_USE_HOST_PTR ? (uintptr_t)host : 0, NULL);
}

static cl_mem create_part(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                          const void *info, cl_int *error)
{
    cl_mem part = layer.driver.clCreateSubBuffer(parent, flags, type, info, error);
    const cl_buffer_region *region = info;
    return part && type == CL_BUFFER_CREATE_TYPE_REGION
               ? made(part, flags, region->size, region->origin, parent)
               : part;
}

static void mark_fetched(Buffer *buffer, bool is_for_ever)
{
    if (buffer && (is_for_ever || buffer->whole->last_launch))
        buffer->whole->is_fetched = true;
}

/* Images are known only so that their handles are not taken for scalars. */
static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                           const cl_image_desc *description, void *host, cl_int *error)
{
    cl_mem image = layer.driver.clCreateImage(context, flags, format, description, host, error);
    if (image) /* the contents of its buffer, if it has one, can leave through it */
        LOCKED(mark_fetched(buffer_of(description->buffer), true));
    return made(image, 0, 0, 0, NULL);
}

static void count_reference(cl_mem handle, int change)
{
    Buffer *buffer = buffer_of(handle);
    if (!buffer)
        return;
    buffer->references += change;
    if (buffer->references)
        return;
    table_set(&layer.buffers, (uintptr_t)handle, 0);
    if (--buffer->whole->handles == 0)
        settle(buffer->whole);
    buffer_drop(buffer);
}

static cl_int retain(cl_mem handle)
{
    LOCKED(count_reference(handle, 1));
    return layer.driver.clRetainMemObject(handle);
}

/* Once the driver has released it, another thread may be given the same handle. */
static cl_int release(cl_mem handle)
{
    LOCKED(count_reference(handle, -1));
    return layer.driver.clReleaseMemObject(handle);
}

static cl_int fetched(cl_mem handle, cl_int status)
{
    if (status == CL_SUCCESS)
        LOCKED(mark_fetched(buffer_of(handle), false));
    return status;
}

#define EVENTS cl_uint wait_count, const cl_event *waits, cl_event *event
#define PASS_EVENTS wait_count, waits, event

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

void buffers_hook(cl_icd_dispatch *hooks)
{
    hooks->clCreateBuffer = create;
    hooks->clCreateBufferWithProperties = create_with;
    hooks->clCreateSubBuffer = create_part;
    hooks->clCreateImage = create_image;
    hooks->clRetainMemObject = retain;
    hooks->clReleaseMemObject = release;
    hooks->clEnqueueMapBuffer = map;
    hooks->clEnqueueReadBuffer = read_range;
    hooks->clEnqueueReadBufferRect = read_rectangle;
    hooks->clEnqueueCopyBuffer = copy_range;
    hooks->clEnqueueCopyBufferRect = copy_rectangle;
    hooks->clEnqueueCopyBufferToImage = copy_to_image;
}
