/* The UTF-8 byte-order mark, which some editors put at the start of a file. */
#ifndef CLVET_BYTE_ORDER_MARK_H
#define CLVET_BYTE_ORDER_MARK_H

#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* How many of the first `size` bytes of a text are its mark. */
static inline size_t byte_order_mark_length(const char *text, size_t size)
{
    const size_t length = sizeof BYTE_ORDER_MARK - 1;
    return size >= length && memcmp(text, BYTE_ORDER_MARK, length) == 0 ? length : 0;
}

#endif
