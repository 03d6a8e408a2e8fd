#include "cltrace/macros.h"
#include "decoder/output/fp.h"
#include "decoder/output/units.h"
#include "tests/unit/support/text.h"

#define X86_STATE(x87_control, mxcsr) ((uint64_t)(x87_control) << 32 | (mxcsr))

static void unsafe_characters_are_escaped_and_others_kept(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\033[1m\n\t\x7f", "\\x1b[1m\\n\\t\\x7f"},
        {"\xc2\x9b \x9b", "\\u009b \\x9b"},
        {"\xe2\x80\xae\xe2\x80\xac", "\\u202e\\u202c"},
        {"\xc0\x9b", "\\xc0\\x9b"},                   /* an overlong escape */
        {"\xed\xa0\x80", "\\xed\\xa0\\x80"},          /* a surrogate */
        {"\xf4\x90\x80\x80", "\\xf4\\x90\\x80\\x80"}, /* past U+10FFFF */
        {"cut \xe2\x82", "cut \\xe2\\x82"},
        {"gr\xc3\xbcn \xf0\x9f\x99\x82 \"C:\\\"", "gr\xc3\xbcn \xf0\x9f\x99\x82 \"C:\\\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_WRITES(cases[i][1], write_escaped_text, cases[i][0]);
    ASSERT_WRITES("\"\\\"\\\\\\x00\"", write_quoted, "\"\\", 3);
}

static void write_json_sample(struct writer *out, const char *bytes, size_t size)
{
    struct json *json = json_open(out);
    json_begin_object(json, NULL);
    json_string(json, "\xff", bytes, size);
    json_unsigned(json, "u", UINT64_MAX);
    json_signed(json, "s", INT64_MIN);
    json_end_object(json);
    json_close(json);
}

static void json_is_valid_for_any_bytes_and_exact_for_any_number(void **state)
{
    (void)state;
    static const char bytes[] = "\"\033\x7f\xc2\x9b\xc3\n\xc3\xbc";
    ASSERT_WRITES("{\"\\ufffd\":\"\\\"\\u001B\\u007f\\u009b\\ufffd\\n\xc3\xbc\\u0000\","
                  "\"u\":18446744073709551615,\"s\":-9223372036854775808}\n",
                  write_json_sample, bytes, sizeof bytes);
}

static void quantities_have_three_digits(void **state)
{
    (void)state;
    ASSERT_WRITES("999 ns", write_duration, 999, 0);
    ASSERT_WRITES("  1.05 us", write_duration, 1059, 9);
    ASSERT_WRITES("31.0 ms", write_duration, 31000000, 0);
    ASSERT_WRITES("18446744073 s", write_duration, UINT64_MAX, 0);
    ASSERT_WRITES("1.50 MiB", write_size, 3 << 19, 0);
    ASSERT_WRITES("0x037f", write_hex, 0x37f, 4);
}

static void x86_state_is_put_in_words(void **state)
{
    (void)state;
    ASSERT_WRITES("x87 037F, MXCSR 1FA1: all exceptions masked; raised: invalid, inexact",
                  write_fp_state, ARCH_X86_64, X86_STATE(0x37f, 0x1fa1));
    ASSERT_WRITES("invalid, zero-divide, overflow unmasked", write_fp_control, ARCH_I386,
                  X86_STATE(0x1372, 0x1900));
    ASSERT_WRITES("all exceptions masked in SSE; invalid unmasked in x87; SSE round down; "
                  "x87 double precision; flush-to-zero; denormals-are-zero",
                  write_fp_control, ARCH_X86_64, X86_STATE(0x27e, 0xbfc0));
}

static void sticky_flags_are_not_control_bits(void **state)
{
    (void)state;
    uint64_t usual = fp_control_bits(ARCH_X86_64, X86_STATE(0x37f, 0x1f80));
    assert_int_equal(fp_control_bits(ARCH_X86_64, X86_STATE(0xffff037fU, 0x1fbf)), usual);
    assert_int_not_equal(fp_control_bits(ARCH_X86_64, X86_STATE(0x37f, 0x1fc0)), usual);
}

static void aarch64_state_is_put_in_words(void **state)
{
    (void)state;
    ASSERT_WRITES("FPCR 01400200, FPSR 00000090: zero-divide unmasked; round up; flush-to-zero; "
                  "raised: denormal, inexact",
                  write_fp_state, ARCH_AARCH64, 0x9001400200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unsafe_characters_are_escaped_and_others_kept),
        cmocka_unit_test(json_is_valid_for_any_bytes_and_exact_for_any_number),
        cmocka_unit_test(quantities_have_three_digits),
        cmocka_unit_test(x86_state_is_put_in_words),
        cmocka_unit_test(sticky_flags_are_not_control_bits),
        cmocka_unit_test(aarch64_state_is_put_in_words),
    };
    return RUN_TESTS(tests);
}
