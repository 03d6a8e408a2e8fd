#include "decoder/diff/align.h"

#include <stdlib.h>

#include "decoder/diff/anchor.h"

enum {
    MIN_EDITS = 8, /* a search may always go this far */
    MAX_EDITS = 1024,
    AGREEMENT = 32, /* this many equal items in a row end a search */
    WORK_PER_ITEM = 2,
    UNREACHED = -1,
};

struct aligner {
    struct sequence a, b; /* as far as the anchor, while there is one */
    struct point at;
    uint32_t effort;
    /* Row d holds, for diagonals -d to d, how many items of A the best path of d edits passes.
     * Diagonal k has passed k more of A than of B. */
    VECTOR(int64_t) reach;
    struct alignment result;
};

struct path {
    int edits, diagonal;
};

void alignment_append(struct alignment *alignment, struct pairing pairing)
{
    if (!pairing.count)
        return;
    if (alignment->pairings.count) {
        struct pairing *last = &alignment->pairings.items[alignment->pairings.count - 1];
        if (last->a + last->count == pairing.a && last->b + last->count == pairing.b) {
            last->count += pairing.count;
            return;
        }
    }
    *VECTOR_PUSH(alignment->pairings) = pairing;
}

static int64_t credit(const struct aligner *aligner)
{
    return aligner->effort + WORK_PER_ITEM * ((int64_t)aligner->at.a + aligner->at.b) -
           (int64_t)aligner->result.work;
}

static int64_t reach(const struct aligner *aligner, int edits, int diagonal)
{
    return abs(diagonal) > edits ? UNREACHED : aligner->reach.items[edits * (edits + 1) + diagonal];
}

/* Where the path stands just after its last edit, and the diagonal that this edit left. */
static int64_t last_edit(const struct aligner *aligner, struct path path, int *previous)
{
    int64_t left_a = aligner->a.count - aligner->at.a, left_b = aligner->b.count - aligner->at.b;
    int k = path.diagonal;
    int64_t best = UNREACHED, x = reach(aligner, path.edits - 1, k - 1);
    *previous = k;
    if (x != UNREACHED && x < left_a) {
        best = x + 1;
        *previous = k - 1;
    }
    x = reach(aligner, path.edits - 1, k + 1);
    if (x > best && x - k <= left_b) {
        best = x;
        *previous = k + 1;
    }
    x = reach(aligner, path.edits - 1, k);
    if (x != UNREACHED && x >= best && x < left_a && x - k < left_b &&
        aligner->a.items[aligner->at.a + x].key == aligner->b.items[aligner->at.b + x - k].key) {
        best = x + 1;
        *previous = k;
    }
    return best;
}

static uint32_t count_equal(const struct aligner *aligner, struct point from, uint32_t limit)
{
    uint32_t count = 0;
    while (count < limit && from.a + count < aligner->a.count &&
           from.b + count < aligner->b.count &&
           aligner->a.items[from.a + count].content == aligner->b.items[from.b + count].content)
        count++;
    return count;
}

static struct point point_on(const struct aligner *aligner, int diagonal, int64_t x)
{
    return (struct point){(uint32_t)(aligner->at.a + x), (uint32_t)(aligner->at.b + x - diagonal)};
}

static bool is_end(const struct aligner *aligner, struct point point)
{
    bool a_ends = point.a == aligner->a.count, b_ends = point.b == aligner->b.count;
    return (a_ends && (b_ends || aligner->a.cut_short)) || (b_ends && aligner->b.cut_short);
}

/* Fills the row for `best->edits` and picks its best diagonal. True if that ends the search. */
static bool extend_paths(struct aligner *aligner, struct path *best)
{
    int64_t surplus =
        (int64_t)(aligner->a.count - aligner->at.a) - (int64_t)(aligner->b.count - aligner->at.b);
    int64_t best_progress = -1;
    bool settled = false;
    for (int k = -best->edits, previous; k <= best->edits; k++) {
        int64_t x = last_edit(aligner, (struct path){best->edits, k}, &previous);
        uint32_t equal = 0;
        if (x != UNREACHED) {
            equal = count_equal(aligner, point_on(aligner, k, x), AGREEMENT);
            x += equal;
            bool settles = equal == AGREEMENT || is_end(aligner, point_on(aligner, k, x));
            int64_t progress = 2 * x - k;
            /* Of paths that got equally far, the one that heads for the end. */
            bool further = progress > best_progress || (progress == best_progress && k <= surplus);
            if (settles != settled ? settles : further) {
                best->diagonal = k;
                best_progress = progress;
                settled = settles;
            }
        }
        *VECTOR_PUSH(aligner->reach) = x;
        aligner->result.work += 1 + equal;
    }
    return settled;
}

/* True if the path leads to agreement or the end; otherwise it is the one that got furthest. */
static bool search(struct aligner *aligner, struct path *path)
{
    /* Half is kept back, so that one hopeless stretch does not starve the next difference. */
    int64_t reserve = credit(aligner) / 2;
    aligner->reach.count = 0;
    *VECTOR_PUSH(aligner->reach) = 0;
    *path = (struct path){0, 0};
    while (path->edits < MIN_EDITS ||
           (path->edits < MAX_EDITS && credit(aligner) > reserve && credit(aligner) > 0)) {
        path->edits++;
        if (extend_paths(aligner, path))
            return true;
    }
    return false;
}

static void follow(struct aligner *aligner, struct path path)
{
    struct pairing pairings[MAX_EDITS];
    struct point end = point_on(aligner, path.diagonal, reach(aligner, path.edits, path.diagonal));
    int count = path.edits;
    for (int previous; path.edits > 0; path = (struct path){path.edits - 1, previous}) {
        int64_t x = last_edit(aligner, path, &previous);
        x -= previous == path.diagonal; /* a substitution is a pair too */
        struct point start = point_on(aligner, path.diagonal, x);
        pairings[path.edits - 1] = (struct pairing){
            start.a, start.b, (uint32_t)(reach(aligner, path.edits, path.diagonal) - x)};
    }
    for (int i = 0; i < count; i++)
        alignment_append(&aligner->result, pairings[i]);
    aligner->at = end;
}

static void pair_next(struct aligner *aligner, uint32_t count)
{
    alignment_append(&aligner->result, (struct pairing){aligner->at.a, aligner->at.b, count});
    aligner->at.a += count;
    aligner->at.b += count;
}

/* Goes on to the end of either sequence, or returns false where an anchor is needed and allowed. */
static bool advance(struct aligner *aligner, bool may_anchor)
{
    for (;;) {
        pair_next(aligner, count_equal(aligner, aligner->at, UINT32_MAX));
        if (aligner->at.a == aligner->a.count || aligner->at.b == aligner->b.count)
            return true;
        struct path path;
        if (!may_anchor && credit(aligner) <= aligner->effort / 4 &&
            aligner->a.items[aligner->at.a].key == aligner->b.items[aligner->at.b].key)
            pair_next(aligner, 1);
        else if (search(aligner, &path) || !may_anchor)
            follow(aligner, path);
        else
            return false;
    }
}

struct alignment align(struct sequence a, struct sequence b, uint32_t effort)
{
    struct aligner aligner = {.a = a, .b = b, .effort = effort};
    while (!advance(&aligner, true)) {
        struct point anchor = find_anchor(a, b, aligner.at, &aligner.result.work);
        aligner.a = (struct sequence){a.items, anchor.a, a.cut_short && anchor.a == a.count};
        aligner.b = (struct sequence){b.items, anchor.b, b.cut_short && anchor.b == b.count};
        advance(&aligner, false);
        aligner.at = anchor;
        aligner.a = a;
        aligner.b = b;
    }
    free(aligner.reach.items);
    return aligner.result;
}
