/* What a kernel needs of its host. */
#ifndef CLVET_REQUIREMENT_H
#define CLVET_REQUIREMENT_H

typedef enum {
    REQUIRES_EXTENT,
    REQUIRES_LAYOUT,
    REQUIRES_SHAPE,
    REQUIRES_MODE,
    REQUIRES_SIZE,
    REQUIRES_DATA
} RequirementKind;

typedef struct {
    RequirementKind kind;
    const char *condition; /* as `--assume` accepts it; for data, in words */
} Requirement;

static inline const char *requirement_kind_name(RequirementKind kind)
{
    static const char *const names[] = {
        [REQUIRES_EXTENT] = "extent", [REQUIRES_LAYOUT] = "layout", [REQUIRES_SHAPE] = "shape",
        [REQUIRES_MODE] = "mode",     [REQUIRES_SIZE] = "size",     [REQUIRES_DATA] = "data"};
    return names[kind];
}

#endif
