#include "decoder/output/unicode.h"

#include "cltrace/macros.h"

uint32_t utf8_decode(const uint8_t *bytes, size_t size, size_t *length)
{
    static const uint32_t lowest_of_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    *length = 1;
    if (bytes[0] < 0x80)
        return bytes[0];
    size_t count = 2U + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8 || count > size)
        return NOT_UTF8;
    uint32_t character = bytes[0] & (0x7fU >> count);
    for (size_t i = 1; i < count; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return NOT_UTF8;
        character = character << 6 | (bytes[i] & 0x3fU);
    }
    bool is_surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < lowest_of_length[count] || character > 0x10ffff || is_surrogate)
        return NOT_UTF8;
    *length = count;
    return character;
}

bool is_safe_to_show(uint32_t character)
{
    static const struct {
        uint32_t first, last;
    } unsafe[] = {
        {0x0000, 0x001f}, /* C0 */
        {0x007f, 0x009f}, /* delete and C1 */
        {0x061c, 0x061c}, /* Arabic letter mark */
        {0x200e, 0x200f}, /* direction marks */
        {0x2028, 0x202e}, /* line and paragraph separators, embeddings and overrides */
        {0x2066, 0x2069}, /* isolates */
        {0xfeff, 0xfeff}, /* a byte order mark is invisible, yet can fail a build */
        {NOT_UTF8, NOT_UTF8},
    };
    for (size_t i = 0; i < COUNT_OF(unsafe) && character >= unsafe[i].first; i++)
        if (character <= unsafe[i].last)
            return false;
    return true;
}
