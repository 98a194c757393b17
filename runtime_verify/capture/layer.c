/* The two entry points of cl_loader_layers, and the start and end of a process. */
#include "runtime_verify/capture/layer.h"

#include "runtime_verify/capture/record.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

Layer layer = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock(void)
{
    pthread_mutex_lock(&layer.lock);
}

static void unlock(void)
{
    pthread_mutex_unlock(&layer.lock);
}

/* A forked child cannot tell what its parent will yet do with the buffers that both know. The
 * lock is never released if a signal handler called exit() in the middle of a hook. */
__attribute__((destructor)) static void finish(void)
{
    const struct timespec deadline = {time(NULL) + 2, 0};
    if (layer.owner != getpid() || pthread_mutex_timedlock(&layer.lock, &deadline) != 0)
        return;
    buffers_finish();
    unlock();
}

EXPORTED cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                               size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version))
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, &version, sizeof version);
    if (param_value_size_ret)
        *param_value_size_ret = sizeof version;
    return CL_SUCCESS;
}

EXPORTED cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                            cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    const size_t known = sizeof(cl_icd_dispatch) / sizeof(void *),
                 count = num_entries < known ? num_entries : known;
    const char *path = getenv(RECORD_VARIABLE);
    /* Listed twice, the layer would call itself for ever. */
    if (!target_dispatch || !num_entries_ret || !layer_dispatch_ret || !path || layer.path)
        return CL_INVALID_VALUE;
    layer.path = strdup(path);
    if (!layer.path)
        return CL_OUT_OF_HOST_MEMORY;
    layer.owner = getpid();
    pthread_atfork(lock, unlock, unlock);
    memcpy(&layer.driver, target_dispatch, count * sizeof(void *));
    layer.hooks = layer.driver;
    buffers_hook(&layer.hooks);
    programs_hook(&layer.hooks);
    kernels_hook(&layer.hooks);
    *num_entries_ret = (cl_uint)count;
    *layer_dispatch_ret = &layer.hooks;
    Line line;
    if (line_start(&line, "start")) {
        fprintf(line.out, ",\"version\":%d", RECORD_VERSION);
        line_finish(&line, true);
    }
    return CL_SUCCESS;
}
