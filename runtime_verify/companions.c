/* Both are found from clvet's own executable, so an installation can be moved. */
#include "runtime_verify/companions.h"

#include "analyzer/support/error.h"
#include "project/path.h"

static const char *beside_clvet(const char *name, Arena *arena)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(self ? self : "/");
    return path_absolute(name, folder, arena);
}

const char *runner_path(Arena *arena)
{
    return beside_clvet("clvet-runner", arena);
}

const char *layer_path(Arena *arena, GError **error)
{
    const char *built = beside_clvet("clvet-layer.so", arena),
               *installed = beside_clvet("../lib/clvet/clvet-layer.so", arena);
    if (g_file_test(built, G_FILE_TEST_EXISTS))
        return built;
    if (g_file_test(installed, G_FILE_TEST_EXISTS))
        return installed;
    (void)FAIL(error, "the capture layer is missing: %s", installed);
    return NULL;
}
