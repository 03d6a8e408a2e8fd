#include "shim/record/compressor.h"

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "shim/os/os.h"

enum {
    WINDOW_LOG = 17,
    HASH_LOG = 13,
    MIN_MATCH = 6,
    LONG_RUN_STRIDE = 32,
    NOISE_STRIDE = 1 << 16,
};

/* zstd's names for these differ between its versions. */
enum literals { CODED = 1, STORED = 2 };

static const struct search {
    ZSTD_strategy strategy;
    int min_match;
    int stride;
    enum literals literals;
} searches[] = {
    [TEXTURE_BULK] = {ZSTD_fast, MIN_MATCH, 0, CODED},
    [TEXTURE_IRREGULAR] = {ZSTD_dfast, MIN_MATCH - 1, 0, CODED},
    [TEXTURE_PERIODIC] = {ZSTD_lazy, MIN_MATCH, 0, CODED},
    [TEXTURE_NOISE] = {ZSTD_fast, MIN_MATCH, NOISE_STRIDE, CODED},
    [TEXTURE_PERIODIC_AND_NOISE] = {ZSTD_fast, MIN_MATCH + 1, LONG_RUN_STRIDE, STORED},
    [TEXTURE_VERBATIM] = {ZSTD_fast, MIN_MATCH, NOISE_STRIDE, STORED},
};

struct compressor {
    ZSTD_CCtx *zstd;
    size_t size;
    struct chunk_header chunk;
    uint8_t payload[ZSTD_COMPRESSBOUND(CHUNK_MAX_RAW_SIZE) + OS_PAGE_SIZE];
    _Alignas(64) uint8_t workspace[];
};

struct compressor *compressor_create(void)
{
    ZSTD_compressionParameters parameters = {.windowLog = WINDOW_LOG,
                                             .chainLog = HASH_LOG,
                                             .hashLog = HASH_LOG,
                                             .searchLog = 1,
                                             .minMatch = MIN_MATCH,
                                             .strategy = ZSTD_lazy};
    size_t workspace_size = ZSTD_estimateCCtxSize_usingCParams(parameters);
    struct compressor *compressor = os_allocate(sizeof *compressor + workspace_size);
    if (!compressor)
        return NULL;
    compressor->size = sizeof *compressor + workspace_size;
    ZSTD_CCtx *zstd = compressor->zstd = ZSTD_initStaticCCtx(compressor->workspace, workspace_size);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_contentSizeFlag, 1);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_windowLog, WINDOW_LOG);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_hashLog, HASH_LOG);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_chainLog, HASH_LOG);
    ZSTD_CCtx_setParameter(zstd, ZSTD_c_searchLog, 1);
    return compressor;
}

void compressor_destroy(struct compressor *compressor)
{
    os_free(compressor, compressor->size);
}

struct chunk_header *compressor_begin(struct compressor *compressor, enum chunk_type type,
                                      uint64_t owner, uint32_t sequence)
{
    compressor->chunk = (struct chunk_header){.type = type, .owner = owner, .sequence = sequence};
    return &compressor->chunk;
}

bool compressor_add(struct compressor *compressor, const void *bytes, size_t size,
                    enum texture texture)
{
    struct chunk_header *chunk = &compressor->chunk;
    const struct search *search = &searches[texture];
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_strategy, (int)search->strategy);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_minMatch, search->min_match);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_targetLength, search->stride);
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_literalCompressionMode, (int)search->literals);
    size_t written = ZSTD_compress2(compressor->zstd, compressor->payload + chunk->size,
                                    sizeof compressor->payload - chunk->size, bytes, size);
    if (ZSTD_isError(written))
        return false;
    chunk->size += (uint32_t)written;
    chunk->raw_size += (uint32_t)size;
    return true;
}
