/* An arena owns everything that one analysis allocates, and releases it all at once. */
#ifndef CLVET_ARENA_H
#define CLVET_ARENA_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Zeroed memory for `count` elements. */
void *arena_alloc(Arena *arena, size_t count, size_t size) G_GNUC_MALLOC;
void *arena_copy(Arena *arena, const void *from, size_t count, size_t size);
#define ARENA_NEW(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))

char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Hands `object` to the arena, which calls `destroy` on it when freed. Returns `object`. */
void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy);

/* GLib containers that die with the arena. Arrays zero their new elements. */
GArray *arena_array(Arena *arena, size_t element_size);
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_table(Arena *arena, GHashFunc hash, GEqualFunc equal);
GString *arena_string(Arena *arena);

/* Hands one reference to the arena. Returns `bytes`. */
GBytes *arena_bytes(Arena *arena, GBytes *bytes);

static inline bool list_has(const GPtrArray *strings, const char *string)
{
    return g_ptr_array_find_with_equal_func((GPtrArray *)strings, string, g_str_equal, NULL);
}

static inline void list_add_once(GPtrArray *strings, const char *string)
{
    if (!list_has(strings, string))
        g_ptr_array_add(strings, (void *)string);
}

/* Visits each element of a GArray by pointer. The array must not grow meanwhile. */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments declare a variable
#define FOR_EACH(Type, item, array)                                                                \
    for (Type *item = (Type *)(void *)(array)->data;                                               \
         item && item != (Type *)(void *)(array)->data + (array)->len; item++)

/* The same for what the elements of a GPtrArray point to. None may be NULL. */
#define FOR_EACH_POINTER(Type, item, list)                                                         \
    for (Type *item = NULL, **item##_at = (Type **)(list)->pdata;                                  \
         item##_at && item##_at != (Type **)(list)->pdata + (list)->len && ((item) = *item##_at);  \
         item##_at++)

/* The same for the keys and values of a GHashTable, as `void *`. It declares an iterator, so
 * it cannot be the unbraced body of another statement. */
#define FOR_EACH_ENTRY(key, value, table)                                                          \
    GHashTableIter key##_iterator;                                                                 \
    g_hash_table_iter_init(&key##_iterator, table);                                                \
    for (void *key = NULL, *value = NULL; g_hash_table_iter_next(&key##_iterator, &key, &value);)
// NOLINTEND(bugprone-macro-parentheses)

#endif
