/* Made-up buffer contents. They are a pure function of pattern, place and type, so nothing is
 * stored. Bytes that a kernel reads as two types may therefore hold two unrelated values. */
#ifndef CLVET_CONTENTS_H
#define CLVET_CONTENTS_H

#include "analyzer/model/flow.h"
#include "analyzer/model/launch.h"

/* The constants that the kernel compares its data with, which mixed contents include. */
typedef struct {
    uint32_t count;
    double values[32];
} DataConstants;

DataConstants contents_constants(const Flow *flow);

/* The element of `type` at byte `offset` of an object that holds `contents`. */
int64_t contents_value(const DataConstants *constants, int64_t contents, uint32_t object,
                       int64_t offset, Scalar type);

#endif
