/* Preprocessor tools for the tables. */
#ifndef CLTRACE_MACROS_H
#define CLTRACE_MACROS_H

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// clang-format off
#define PP_UNWRAP(...) __VA_ARGS__
#define PP_APPLY(macro, ...) macro(__VA_ARGS__)
#define PP_JOIN(a, b) PP_JOIN_(a, b)
#define PP_JOIN_(a, b) a##b
#define PP_COMMA() ,
#define PP_NOTHING()
#define PP_COUNT(...) \
    PP_COUNT_(_, ##__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define PP_COUNT_(_, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, count, ...) count

/* Calls m(owner, members...) for each of up to 16 parenthesised tuples, with s() between. */
#define PP_EACH(m, s, owner, ...) \
    PP_JOIN(PP_EACH_, PP_COUNT(__VA_ARGS__))(m, s, owner, __VA_ARGS__)
#define PP_TUPLE(m, ...) m(__VA_ARGS__)
#define PP_EACH_0(m, s, o, ...)
#define PP_EACH_1(m, s, o, t) PP_TUPLE(m, o, PP_UNWRAP t)
#define PP_EACH_2(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_1(m, s, o, __VA_ARGS__)
#define PP_EACH_3(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_2(m, s, o, __VA_ARGS__)
#define PP_EACH_4(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_3(m, s, o, __VA_ARGS__)
#define PP_EACH_5(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_4(m, s, o, __VA_ARGS__)
#define PP_EACH_6(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_5(m, s, o, __VA_ARGS__)
#define PP_EACH_7(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_6(m, s, o, __VA_ARGS__)
#define PP_EACH_8(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_7(m, s, o, __VA_ARGS__)
#define PP_EACH_9(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_8(m, s, o, __VA_ARGS__)
#define PP_EACH_10(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_9(m, s, o, __VA_ARGS__)
#define PP_EACH_11(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_10(m, s, o, __VA_ARGS__)
#define PP_EACH_12(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_11(m, s, o, __VA_ARGS__)
#define PP_EACH_13(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_12(m, s, o, __VA_ARGS__)
#define PP_EACH_14(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_13(m, s, o, __VA_ARGS__)
#define PP_EACH_15(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_14(m, s, o, __VA_ARGS__)
#define PP_EACH_16(m, s, o, t, ...) PP_EACH_1(m, s, o, t) s() PP_EACH_15(m, s, o, __VA_ARGS__)
// clang-format on

#endif
