/* The few functions that a reproducer brings along. They do what machine.c does in a replay. */
#include "decoder/replay/c_source.h"

static const char set_fp_x86[] =
    "static void set_fp_state(unsigned short x87_control, unsigned mxcsr)\n"
    "{\n"
    "#if defined(__x86_64__) || defined(__i386__)\n"
    "    __asm__ volatile(\"fnclex; fldcw %0; ldmxcsr %1\" : : \"m\"(x87_control), "
    "\"m\"(mxcsr));\n"
    "#else\n"
    "    fprintf(stderr, \"cannot set x87 %04X, MXCSR %04X here\\n\", x87_control, mxcsr);\n"
    "#endif\n"
    "}\n";

static const char set_fp_aarch64[] =
    "static void set_fp_state(unsigned long long fpcr)\n"
    "{\n"
    "#ifdef __aarch64__\n"
    "    __asm__ volatile(\"msr fpcr, %0\" : : \"r\"(fpcr));\n"
    "#else\n"
    "    fprintf(stderr, \"cannot set FPCR %llX here\\n\", fpcr);\n"
    "#endif\n"
    "}\n";

static const char answer[] = "/* Room for the answer to any query. */\n"
                             "static void *answer[ANSWER_SIZE / sizeof(void *)];\n";

static const char check[] =
    "static void check(long call, cl_int got, cl_int recorded)\n"
    "{\n"
    "    if (got != recorded)\n"
    "        differences++, fprintf(stderr, \"call %ld returned %d, not %d\\n\", call, got, "
    "recorded);\n"
    "    else if (got != CL_SUCCESS)\n"
    "        fprintf(stderr, \"call %ld failed with %d, as in the trace\\n\", call, got);\n"
    "}\n";

static const char print_log[] =
    "static void print_log(cl_program program)\n"
    "{\n"
    "    if (!clGetProgramInfo(program, CL_PROGRAM_DEVICES, ANSWER_SIZE, answer, NULL) &&\n"
    "        !clGetProgramBuildInfo(program, answer[0], CL_PROGRAM_BUILD_LOG, ANSWER_SIZE, answer, "
    "NULL))\n"
    "        fputs((const char *)answer, stderr);\n"
    "}\n";

static const char check_pointer[] =
    "static void check_pointer(long call, const void *got)\n"
    "{\n"
    "    if (!got)\n"
    "        differences++, fprintf(stderr, \"call %ld returned NULL\\n\", call);\n"
    "}\n";

static const char allocate_memory[] =
    "static char *allocate(size_t size)\n"
    "{\n"
    "#ifdef _WIN32\n"
    "    char *memory = malloc(size + 1);\n"
    "#else\n"
    "    char *memory = aligned_alloc(4096, (size / 4096 + 1) * 4096);\n"
    "#endif\n"
    "    if (!memory)\n"
    "        perror(\"allocate\"), exit(2);\n"
    "    return memory;\n"
    "}\n";

static const char open_beside[] = "static const char *own_path;\n"
                                  "\n"
                                  "/* Kernels and data lie beside this program. */\n"
                                  "static FILE *open_beside(const char *name)\n"
                                  "{\n"
                                  "    char path[8192];\n"
                                  "    const char *slash = strrchr(own_path, '/');\n"
                                  "    snprintf(path, sizeof path, \"%.*s%s\", slash ? (int)(slash "
                                  "+ 1 - own_path) : 0, own_path, "
                                  "name);\n"
                                  "    FILE *stream = fopen(path, \"rb\");\n"
                                  "    if (!stream)\n"
                                  "        perror(path), exit(2);\n"
                                  "    return stream;\n"
                                  "}\n";

static const char contents_of[] = "static void *contents_of(const char *name)\n"
                                  "{\n"
                                  "    FILE *stream = open_beside(name);\n"
                                  "    fseek(stream, 0, SEEK_END);\n"
                                  "    size_t size = (size_t)ftell(stream);\n"
                                  "    char *contents = allocate(size + 1);\n"
                                  "    rewind(stream);\n"
                                  "    contents[fread(contents, 1, size, stream)] = '\\0';\n"
                                  "    fclose(stream);\n"
                                  "    return contents;\n"
                                  "}\n";

static const char box[] =
    "/* Rows of bytes, from `offset` bytes into `base`, which is NULL if a map has failed. */\n"
    "struct box {\n"
    "    char *base;\n"
    "    size_t offset, row_size, rows, slices, row_pitch, slice_pitch;\n"
    "};\n"
    "\n"
    "static char *row_of(struct box box, size_t row)\n"
    "{\n"
    "    if (!box.base || row >= box.rows * box.slices)\n"
    "        return NULL;\n"
    "    return box.base + box.offset + row / box.rows * box.slice_pitch + row % box.rows * "
    "box.row_pitch;\n"
    "}\n";

static const char bytes[] = "static struct box bytes(char *base, size_t offset, size_t size)\n"
                            "{\n"
                            "    return (struct box){base, offset, size, 1, 1, 0, 0};\n"
                            "}\n";

static const char zero[] = "static void zero(struct box box)\n"
                           "{\n"
                           "    for (size_t row = 0; row_of(box, row); row++)\n"
                           "        memset(row_of(box, row), 0, box.row_size);\n"
                           "}\n";

static const char load[] =
    "static void load(struct box box, const char *name)\n"
    "{\n"
    "    FILE *stream = open_beside(name);\n"
    "    for (size_t row = 0; row_of(box, row); row++) {\n"
    "        if (fread(row_of(box, row), 1, box.row_size, stream) != box.row_size)\n"
    "            fprintf(stderr, \"%s is too short\\n\", name), exit(2);\n"
    "    }\n"
    "    fclose(stream);\n"
    "}\n";

/* The hash is that of cltrace/region.h. */
static const char check_data[] =
    "static void check_data(long call, struct box box, uint64_t recorded)\n"
    "{\n"
    "    uint64_t hash = 1;\n"
    "    for (size_t row = 0; row_of(box, row); row++) {\n"
    "        const char *start = row_of(box, row);\n"
    "        for (size_t done = 0, step; done < box.row_size; done += step) {\n"
    "            uint64_t word = 0;\n"
    "            step = box.row_size - done < 8 ? 1 : 8;\n"
    "            memcpy(&word, start + done, step);\n"
    "            hash = (hash ^ word) * 0x9e3779b97f4a7c15u;\n"
    "            hash ^= hash >> 32;\n"
    "        }\n"
    "    }\n"
    "    if (box.base && hash != recorded)\n"
    "        differences++, fprintf(stderr, \"call %ld read back other data\\n\", call);\n"
    "}\n";

static const char idle[] = "/* Stands for the program's callbacks, whose calls are made below. */\n"
                           "static void do_nothing(void)\n"
                           "{\n"
                           "}\n";

static const char freeing[] = "static void CL_CALLBACK free_with(cl_mem object, void *memory)\n"
                              "{\n"
                              "    (void)object;\n"
                              "    free(memory);\n"
                              "}\n";

static const struct {
    const char *text;
    unsigned needs;
} helpers[HELPER_COUNT] = {
    [HELPER_SET_FP] = {set_fp_x86, 0},
    [HELPER_STATUS] = {"static cl_int status;\n", 0},
    [HELPER_ANSWER] = {answer, 0},
    [HELPER_DIFFERENCES] = {"static int differences;\n", 0},
    [HELPER_CHECK] = {check, 1U << HELPER_DIFFERENCES},
    [HELPER_CHECK_POINTER] = {check_pointer, 1U << HELPER_DIFFERENCES},
    [HELPER_LOG] = {print_log, 1U << HELPER_ANSWER},
    [HELPER_ALLOCATE] = {allocate_memory, 0},
    [HELPER_OPEN] = {open_beside, 0},
    [HELPER_FILE] = {contents_of, 1U << HELPER_OPEN | 1U << HELPER_ALLOCATE},
    [HELPER_BOX] = {box, 0},
    [HELPER_BYTES] = {bytes, 1U << HELPER_BOX},
    [HELPER_ZERO] = {zero, 1U << HELPER_BOX},
    [HELPER_LOAD] = {load, 1U << HELPER_BOX | 1U << HELPER_OPEN},
    [HELPER_CHECK_DATA] = {check_data, 1U << HELPER_BOX | 1U << HELPER_DIFFERENCES},
    [HELPER_IDLE] = {idle, 0},
    [HELPER_FREEING] = {freeing, 0},
};

void c_use(struct c_source *source, enum c_helper helper)
{
    source->uses[helper] = true;
    for (size_t i = 0; i < HELPER_COUNT; i++)
        source->uses[i] |= helpers[helper].needs >> i & 1;
}

void c_write_helpers(struct writer *out, const struct c_source *source)
{
    bool is_aarch64 = trace_header(source->plan->trace)->arch == ARCH_AARCH64;
    for (size_t i = 0; i < HELPER_COUNT; i++) {
        if (!source->uses[i])
            continue;
        if (i == HELPER_ANSWER)
            write_format(out, "enum { ANSWER_SIZE = %zu };\n", source->plan->answer_size);
        write_text(out, i == HELPER_SET_FP && is_aarch64 ? set_fp_aarch64 : helpers[i].text);
        write_char(out, '\n');
    }
}
