/* The trace also gets the paths where clang found nothing, since a new file there would change what
 * an #include finds or what __has_include says. */
#include "analyzer/frontend/dependencies.h"

#include "analyzer/support/error.h"

static void notice(const char *path, FileEvent event, void *context)
{
    Dependencies *dependencies = context;
    Sources *sources = dependencies->sources;
    /* Before any source, clang's driver may look at the system, as in /etc/os-release. */
    dependencies->has_begun |= event == FILE_OPENED;
    if (!dependencies->has_begun && event != FILE_ABSENT)
        return;
    if (sources_trace(sources) && !g_str_has_prefix(path, "/proc/self/fd/"))
        sources_read(sources, path, NULL);
    if (event == FILE_REFUSED && !dependencies->refusal) {
        if (boundary_may_read(sources_boundary(sources), path, &dependencies->refusal))
            (void)FAIL(&dependencies->refusal, "it is outside the repository");
        g_prefix_error(&dependencies->refusal, "cannot include %s: ", path);
    }
}

void dependencies_watch(Dependencies *dependencies, Sources *sources)
{
    const Boundary *boundary = sources_boundary(sources);
    *dependencies = (Dependencies){
        .guard = {boundary->is_confined ? boundary->places->str : NULL, notice, dependencies},
        .sources = sources};
    guard_set(&dependencies->guard);
}

bool dependencies_finish(Dependencies *dependencies, GError **error)
{
    guard_set(NULL);
    if (!dependencies->refusal)
        return true;
    g_propagate_error(error, g_steal_pointer(&dependencies->refusal));
    return false;
}
