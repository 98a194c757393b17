/* The keys that set something in a section of a configuration, for config.c to read it with. */
#ifndef CLVET_SETTINGS_H
#define CLVET_SETTINGS_H

#include "project/config/config.h"
#include "project/config/document.h"

typedef enum {
    IN_TOP = 1 << 0,
    IN_OVERRIDE = 1 << 1,
    IN_PROGRAM = 1 << 2,
    IN_SECTION = IN_TOP | IN_OVERRIDE | IN_PROGRAM,
    IN_LAUNCH = 1 << 3,
    IN_RULES = 1 << 4
} Level;

typedef struct {
    YamlFile *document;
    Arena *arena;
    Config *config;
    Section *section;
    const char *key;
    const char *folder; /* where a program's files start */
} Reader;

/* A key has `read` for its whole value, `take` for each text in a list, or `holds` for the keys
 * under it. One with none of these is read before the others. */
typedef struct {
    const char *name;
    Level levels, holds;
    bool (*read)(const Reader *reader, const yaml_node_t *node);
    bool (*take)(const Reader *reader, const yaml_node_t *node, const char *text);
} Key;

/* Ends with a Key that has no name. */
extern const Key settings_keys[];

bool settings_take_flag(const Reader *reader, const yaml_node_t *node, const char *text,
                        bool *flag);

#endif
