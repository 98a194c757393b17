/* Hexadecimal text without Jansson, which the capture layer cannot use. */
#ifndef CLVET_DIGITS_H
#define CLVET_DIGITS_H

#include <stddef.h>
#include <stdint.h>

#define HEX_DIGITS "0123456789abcdef"

/* Writes two digits for each byte, and returns their end. */
static inline char *spell_hex(char *to, const void *data, size_t size)
{
    for (const uint8_t *byte = data; size; byte++, size--) {
        *to++ = HEX_DIGITS[*byte >> 4];
        *to++ = HEX_DIGITS[*byte & 15];
    }
    return to;
}

#endif
