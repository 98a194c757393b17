/* A Report as bytes, for its way from a worker to the main process. */
#ifndef CLVET_WIRE_H
#define CLVET_WIRE_H

#include "rules/report.h"

GBytes *wire_encode(const Report *report);

/* Appends to `report` what wire_encode() of this same program wrote. */
void wire_decode(GBytes *bytes, Report *report);

#endif
