/* A path is judged by where its links really lead. They are followed here one at a time, because
 * realpath() tells neither which link left a work tree nor where a file would be made. */
#include "analyzer/source/boundary.h"

#include "analyzer/source/places.h"
#include "analyzer/support/arena.h"
#include "analyzer/support/error.h"

enum {
    MOST_LINKS = 40 /* as in Linux */
};

/* The root folder is "" in all of these, so that a name can be added after a slash. */
typedef struct {
    Arena *arena;
    int links;
    const char *real;
    const char *exit, *tree; /* the first link that left its work tree, and that tree; or NULL */
} Route;

static const char *parent_of(const char *real, Arena *arena)
{
    return *real ? arena_printf(arena, "%.*s", (int)(strrchr(real, '/') - real), real) : "";
}

static bool has_entry(const char *folder, const char *name, GFileTest test)
{
    g_autofree char *path = g_strconcat(folder, "/", name, NULL);
    return g_file_test(path, test);
}

/* NULL if there is none. A submodule, whose `.git` is a file, belongs to the tree around it. */
static const char *work_tree_of(const char *real, Arena *arena)
{
    while (!has_entry(real, ".git", G_FILE_TEST_EXISTS)) {
        if (!*real)
            return NULL;
        real = parent_of(real, arena);
    }
    const char *outer = *real && has_entry(real, ".git", G_FILE_TEST_IS_REGULAR)
                            ? work_tree_of(parent_of(real, arena), arena)
                            : NULL;
    return outer && has_entry(outer, ".gitmodules", G_FILE_TEST_EXISTS) ? outer : real;
}

static void follow(Route *route, const char *path);

static void step(Route *route, const char *name)
{
    Arena *arena = route->arena;
    const char *folder = route->real, *next = arena_printf(arena, "%s/%s", folder, name);
    g_autofree char *target = g_file_read_link(next, NULL);
    if (!target || ++route->links > MOST_LINKS) {
        route->real = next;
        return;
    }
    follow(route, target);
    const char *tree = route->exit ? NULL : work_tree_of(folder, arena);
    if (tree && !places_hold(arena_printf(arena, "%s" PLACES_END, tree),
                             arena_printf(arena, "%s/", route->real))) {
        route->exit = next;
        route->tree = tree;
    }
}

static void follow(Route *route, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    if (g_path_is_absolute(path))
        route->real = "";
    for (char **name = names; *name; name++)
        if (strcmp(*name, "..") == 0)
            route->real = parent_of(route->real, route->arena);
        else if (**name && strcmp(*name, ".") != 0)
            step(route, *name);
}

static Route route_to(const char *path, Arena *arena)
{
    Route route = {.arena = arena, .real = ""};
    if (!g_path_is_absolute(path))
        follow(&route, arena_adopt(arena, g_get_current_dir(), g_free));
    follow(&route, path);
    return route;
}

static void add_place(Boundary *boundary, const char *real)
{
    if (!places_hold(boundary->places->str, real))
        g_string_append_printf(boundary->places, "%s" PLACES_END, real);
}

Boundary boundary_new(void)
{
    g_autoptr(Arena) arena = arena_new();
    Boundary boundary = {g_string_new(NULL), false};
    add_place(&boundary, route_to(CLVET_CLANG_HEADERS, arena).real);
    const char *listed = g_getenv("CLVET_ALLOW_PATH");
    g_auto(GStrv) folders = g_strsplit(listed ? listed : "", G_SEARCHPATH_SEPARATOR_S, -1);
    for (char **folder = folders; *folder; folder++)
        if (**folder)
            boundary_allow(&boundary, *folder);
    return boundary;
}

void boundary_assign(Boundary *boundary, const Boundary *from)
{
    g_string_assign(boundary->places, from->places->str);
    boundary->is_confined = from->is_confined;
}

void boundary_clear(Boundary *boundary)
{
    g_string_free(boundary->places, TRUE);
}

void boundary_allow(Boundary *boundary, const char *path)
{
    g_autoptr(Arena) arena = arena_new();
    const Route route = route_to(path, arena);
    if (!route.exit)
        add_place(boundary, route.real);
}

void boundary_enter(Boundary *boundary, const char *folder)
{
    g_autoptr(Arena) arena = arena_new();
    const Route route = route_to(folder, arena);
    const char *tree = route.exit ? route.tree : work_tree_of(route.real, arena);
    if (tree) {
        add_place(boundary, tree);
        boundary->is_confined = true;
    }
}

bool boundary_may_read(const Boundary *boundary, const char *path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Route route = route_to(path, arena);
    if ((!boundary->is_confined && !route.exit) || places_hold(boundary->places->str, route.real))
        return true;
    g_autofree char *folder = g_path_get_dirname(route.real);
    return FAIL(error, "it %s the repository; to read it, pass --allow-path %s",
                route.exit ? "is behind a link that leads out of" : "is outside", folder);
}

bool boundary_check_links(const char *path, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Route route = route_to(path, arena);
    return !route.exit ||
           FAIL(error,
                "the link %s leads out of the repository, and --allow-path is only for reading "
                "sources; if you mean %s, name that",
                route.exit, route.real);
}
