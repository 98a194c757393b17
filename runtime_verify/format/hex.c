/* Buffer contents travel as hexadecimal text, in little-endian order. */
#include "runtime_verify/format/digits.h"
#include "runtime_verify/format/format.h"

#include <stdlib.h>
#include <string.h>

static const char digits[] = HEX_DIGITS;

json_t *hex_encode(const uint8_t *bytes, size_t size)
{
    char *text = malloc(2 * size + 1);
    if (text)
        spell_hex(text, bytes, size);
    json_t *json = json_stringn_nocheck(text, 2 * size);
    free(text);
    return json;
}

uint8_t *hex_decode(const json_t *text, size_t *size)
{
    const char *at = json_string_value(text);
    *size = json_string_length(text) / 2;
    uint8_t *bytes = at && *size && strspn(at, digits) == 2 * *size ? malloc(*size) : NULL;
    for (size_t i = 0; bytes && i < *size; i++, at += 2)
        bytes[i] =
            (uint8_t)((strchr(digits, at[0]) - digits) << 4 | (strchr(digits, at[1]) - digits));
    return bytes;
}
