/* The capture layer lives in the user's process, so it uses nothing but the C library. Each hook
 * returns just what the driver returned. The lock is never held while the driver can call back. */
#ifndef CLVET_LAYER_H
#define CLVET_LAYER_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    uint64_t key, value;
} Slot;

typedef struct {
    Slot *slots;
    size_t capacity, count;
} Table;

/* OpenCL calls carry no context of ours, so this is the one global. */
typedef struct {
    cl_icd_dispatch driver, hooks;
    char *path; /* of the record */
    pid_t owner;
    pthread_mutex_t lock; /* guards all that follows */
    Table programs;       /* handle to id */
    Table kernels;        /* handle to KernelState */
    Table buffers;        /* handle to Buffer */
    Table series;         /* the hash of a launch without its values to Series */
    Table written;        /* the ids that are in the record */
} Layer;
extern Layer layer;

#define LOCKED(statement)                                                                          \
    do {                                                                                           \
        pthread_mutex_lock(&layer.lock);                                                           \
        statement;                                                                                 \
        pthread_mutex_unlock(&layer.lock);                                                         \
    } while (0)

/* table.c. A missing key has the value 0, and setting 0 removes a key. */
uint64_t table_get(const Table *table, uint64_t key);
void table_set(Table *table, uint64_t key, uint64_t value);
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);

static inline uint64_t hash_word(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return hash ^ hash >> 29;
}

/* record.c. A line is built in memory and appended whole, so it survives a crash. */
typedef struct {
    FILE *out;
    char *text;
    size_t size;
} Line;

bool line_start(Line *line, const char *event);
void line_hex(const Line *line, const char *before, const void *data, size_t size);
void line_id(const Line *line, const char *before, uint64_t id);
void line_finish(Line *line, bool is_wanted);
char *line_finish_mapped(Line *line); /* the line as it lies in the record, or NULL */

/* Writes two digits for each byte, and returns their end. */
char *spell_hex(char *to, const void *data, size_t size);

/* Whether an id is yet to be written; after this it is not. Needs the lock. */
bool record_claim(uint64_t id);

/* Removes the record, so that a part of it is never taken for the whole. */
void record_abandon(void);

/* Zeroed memory. Without any, abandons the record and returns NULL. */
void *record_alloc(size_t count, size_t size);

/* includes.c: adds ["path", "text"] for each file on disk that `text` may include. */
void includes_record(const Line *line, const char *text, const char *options);

/* buffers.c */
typedef struct Buffer {
    struct Buffer *whole; /* what it is a sub-buffer of, or itself */
    unsigned references;  /* the host's */
    unsigned holders;     /* the host as one, sub-buffers and kernel arguments */
    unsigned handles;     /* of a whole: how many of it and its parts the host still has */
    uint64_t size, flags; /* an image has no size */
    uint64_t start;       /* its address in the host's memory if it has one, else within `whole` */
    uint64_t last_launch;
    unsigned last_argument;
    bool is_fetched; /* after some launch */
} Buffer;

/* These need the lock. */
Buffer *buffer_hold(cl_mem handle); /* NULL if it is none */
void buffer_drop(Buffer *buffer);
void buffers_finish(void);

typedef struct {
    size_t size;
    void *value; /* NULL for local memory, a buffer, and what is unknown, which has no size */
    Buffer *buffer;
    unsigned store, base; /* as in record.h, for the launch at hand */
} Argument;

/* extremes.c: keeps the extreme values of launches that are otherwise like the one with this id.
 * Both need the lock. */
typedef struct Extremes Extremes;
Extremes *extremes_new(uint64_t launch, const Argument *arguments, unsigned count);
void extremes_update(Extremes *extremes, const Argument *arguments, unsigned count);

/* Each of these puts its file's hooks in the table. */
void buffers_hook(cl_icd_dispatch *hooks);
void programs_hook(cl_icd_dispatch *hooks);
void kernels_hook(cl_icd_dispatch *hooks);

#endif
