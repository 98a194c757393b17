/* A bump allocator over zeroed chunks, plus a list of adopted objects. */
#include "analyzer/support/arena.h"

#include <stddef.h>
#include <string.h>

enum {
    CHUNK_BYTES = 32 * 1024,
#ifdef CLVET_SANITIZE
    LARGEST_IN_CHUNK = 0 /* AddressSanitizer sees no overrun inside a chunk */
#else
    LARGEST_IN_CHUNK = CHUNK_BYTES / 4
#endif
};

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Adopted;

struct Arena {
    GArray *adopted;
    char *next;
    size_t room;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->adopted = g_array_new(FALSE, FALSE, sizeof(Adopted));
    return arena;
}

void arena_free(Arena *arena)
{
    if (!arena)
        return;
    for (guint i = arena->adopted->len; i-- > 0;) {
        const Adopted *adopted = &g_array_index(arena->adopted, Adopted, i);
        adopted->destroy(adopted->object);
    }
    g_array_unref(arena->adopted);
    g_free(arena);
}

void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy)
{
    Adopted adopted = {object, destroy};
    if (object)
        g_array_append_val(arena->adopted, adopted);
    return object;
}

void *arena_alloc(Arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (!g_size_checked_mul(&bytes, count, size) || bytes > LARGEST_IN_CHUNK)
        return arena_adopt(arena, g_malloc0_n(count, size), g_free);
    const size_t alignment = _Alignof(max_align_t);
    bytes = (MAX(bytes, 1) + alignment - 1) / alignment * alignment;
    if (bytes > arena->room) {
        arena->next = arena_adopt(arena, g_malloc0(CHUNK_BYTES), g_free);
        arena->room = CHUNK_BYTES;
    }
    void *memory = arena->next;
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

void *arena_copy(Arena *arena, const void *from, size_t count, size_t size)
{
    void *copy = arena_alloc(arena, count, size);
    return count ? memcpy(copy, from, count * size) : copy;
}

char *arena_strdup(Arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text) + 1, 1) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_adopt(arena, text, g_free);
}

GArray *arena_array(Arena *arena, size_t element_size)
{
    return arena_adopt(arena, g_array_new(FALSE, TRUE, element_size),
                       (GDestroyNotify)g_array_unref);
}

GPtrArray *arena_list(Arena *arena)
{
    return arena_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_table(Arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_adopt(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

GString *arena_string(Arena *arena)
{
    return arena_adopt(arena, g_string_new(NULL), free_string);
}

GBytes *arena_bytes(Arena *arena, GBytes *bytes)
{
    return arena_adopt(arena, bytes, (GDestroyNotify)g_bytes_unref);
}
