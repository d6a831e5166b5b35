/* Random playouts with eight games in the 64-bit lanes of an AVX-512 register.
 * The rules and the output are those of handwritten.c; every move is uniform among the legal ones.
 *
 *   cc -O3 -march=native lanes.c -o lanes       (needs AVX-512 F and VPOPCNTDQ)
 *   lanes GAME playouts SECONDS
 *
 * -DWAYS=N keeps N registers of eight games in flight, which hides the latency of a step.
 * A step has no branches: a lane whose game ends is counted and starts anew at once.
 */
#if !defined(__AVX512F__) || !defined(__AVX512VPOPCNTDQ__)
#error this processor lacks AVX-512 F or VPOPCNTDQ
#endif

#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifndef WAYS
#define WAYS 1
#endif

typedef uint64_t u64;
typedef u64 V __attribute__((vector_size(64)));
typedef __mmask8 M;

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#define I(v) ((__m512i)(v))
#define BIT(n) ((u64)1 << (n))
#define FILE_A 0x0101010101010101u
#define FILE_H 0x8080808080808080u

INLINE V all(u64 n) { return (V)_mm512_set1_epi64(n); }
INLINE V count(V b) { return (V)_mm512_popcnt_epi64(I(b)); }
INLINE V rotate(V b, V n) { return (V)_mm512_rolv_epi64(I(b), I(n)); }
INLINE M any(V b) { return _mm512_test_epi64_mask(I(b), I(b)); }
INLINE M none(V b) { return _mm512_testn_epi64_mask(I(b), I(b)); }
INLINE M at_most(V a, V b) { return _mm512_cmple_epu64_mask(I(a), I(b)); }
INLINE M below(V a, V b) { return _mm512_cmplt_epu64_mask(I(a), I(b)); }
INLINE V pick(M m, V yes, V no) { return (V)_mm512_mask_mov_epi64(I(no), m, I(yes)); }
INLINE V add_if(M m, V a, V b) { return (V)_mm512_mask_add_epi64(I(a), m, I(a), I(b)); }

typedef struct { V me, you, turns, quiet, seed0, seed1; } lanes;
typedef struct { V games, turns, first, second; } tally;

/* A number in [0, n) for each lane: xoroshiro128+, then multiply and shift. */
INLINE V random_below(lanes *s, V n) {
    V z = s->seed0 + s->seed1, t = s->seed0 ^ s->seed1;
    s->seed0 = rotate(s->seed0, all(24)) ^ t ^ t << 16;
    s->seed1 = rotate(t, all(37));
    return (V)_mm512_mul_epu32(I(z >> 32), I(n)) >> 32;
}

/* Which of 2^halvings groups of `width` bits holds set bit number `index`: gives the group's mask. */
INLINE V nth_group(V b, V index, int width, int halvings) {
    V at = all(0);
    UNROLL for (int h = halvings - 1; h >= 0; h--) {
        V lower = b << (all(64 - (width << h)) - at);
        at = add_if(at_most(count(lower), index), at, all(width << h));
    }
    return all(BIT(width) - 1) << at;
}

INLINE V nth_bit(V b, V index) { return b & nth_group(b, index, 1, 6); }

/* Counts the games that are over, where `won` and `lost` are for the side to move, and restarts them. */
INLINE void finish(lanes *s, tally *t, M over, M won, M lost, u64 me, u64 you) {
    M odd = any(s->turns & 1);
    t->games = add_if(over, t->games, all(1));
    t->turns = add_if(over, t->turns, s->turns);
    t->first = add_if(over & ((won & ~odd) | (lost & odd)), t->first, all(1));
    t->second = add_if(over & ((won & odd) | (lost & ~odd)), t->second, all(1));
    s->me = pick(over, all(me), s->me);
    s->you = pick(over, all(you), s->you);
    s->turns = pick(over, all(0), s->turns);
    s->quiet = pick(over, all(0), s->quiet);
}

/* ---- Ataxx 7x7. Sixteen kinds of jump, then the clones. With no move, `to` is empty: a pass. ---- */

#define ATAXX_BOARD 0x007f7f7f7f7f7f7fu
#define ataxx_me (BIT(6) | BIT(48))
#define ataxx_you (BIT(0) | BIT(54))
static const int jumps[16][2] = {{-2, -2}, {-1, -2}, {0, -2}, {1, -2}, {2, -2}, {-2, -1}, {2, -1}, {-2, 0},
                                 {2, 0},   {-2, 1},  {2, 1},  {-2, 2}, {-1, 2}, {0, 2},   {1, 2},  {2, 2}};

INLINE V ataxx_grow(V b) {
    b = (b | b << 1 | b >> 1) & ATAXX_BOARD;
    return (b | b << 8 | b >> 8) & ATAXX_BOARD;
}

INLINE void ataxx_step(lanes *s, tally *t) {
    V empty = ATAXX_BOARD & ~(s->me | s->you), kinds[16], before[16];
    V set = ataxx_grow(s->me) & empty, n = count(set);
    UNROLL for (int k = 0; k < 16; k++) {
        /* The spare column stops a step of one from wrapping round, and `stay` a step of two. */
        int x = jumps[k][0], by = 8 * jumps[k][1] + x;
        V stay = x == 2 ? s->me & ~(FILE_A << 6) : x == -2 ? s->me & ~FILE_A : s->me;
        kinds[k] = (by > 0 ? stay << by : stay >> -by) & empty;
        before[k] = n;
        n += count(kinds[k]);
    }
    V index = random_below(s, n), skipped = all(0), back = all(0);
    M jump = at_most(before[0], index);
    UNROLL for (int k = 0; k < 16; k++) {
        M reached = at_most(before[k], index);
        set = pick(reached, kinds[k], set);
        skipped = pick(reached, before[k], skipped);
        back = pick(reached, all(-(8 * jumps[k][1] + jumps[k][0]) & 63), back);
    }
    V to = nth_bit(set, index - skipped), taken = ataxx_grow(to) & s->you;
    V mine = (s->me | to | taken) ^ pick(jump, rotate(to, back), all(0));
    s->me = s->you ^ taken;
    s->you = mine;
    s->quiet = pick(jump, s->quiet + 1, all(0));
    s->turns += 1;
    M wiped = none(s->me), stale = at_most(all(100), s->quiet) & ~wiped;
    M full = none(ATAXX_BOARD ^ (s->me | s->you));
    finish(s, t, wiped | stale | full, below(count(s->you), count(s->me)) & ~stale,
           below(count(s->me), count(s->you)) & ~stale, ataxx_me, ataxx_you);
}

/* ---- Othello. `quiet` says that the last turn was a pass. ---- */

#define othello_me (BIT(28) | BIT(35))
#define othello_you (BIT(27) | BIT(36))
static const int lines[8] = {1, -1, 8, -8, 7, -7, 9, -9};

INLINE V shift(V b, int by) { return by > 0 ? b << by : b >> -by; }

/* The unbroken runs of `over` that start next to `from`. */
INLINE V runs(V from, V over, int by) {
    if (abs(by) != 8) over &= ~(FILE_A | FILE_H);
    V pairs = over & shift(over, by), run = over & shift(from, by);
    run |= over & shift(run, by);
    run |= pairs & shift(run, 2 * by);
    return run | (pairs & shift(run, 2 * by));
}

INLINE void othello_step(lanes *s, tally *t) {
    V legal = all(0), flips = all(0), anchored[8];
    UNROLL for (int d = 0; d < 8; d++) {
        anchored[d] = runs(s->me, s->you, lines[d]);
        legal |= shift(anchored[d], lines[d]);
    }
    legal &= ~(s->me | s->you);
    V to = nth_bit(legal, random_below(s, count(legal)));
    UNROLL for (int d = 0; d < 8; d++) flips |= runs(to, s->you, lines[d]) & anchored[d ^ 1];
    V mine = s->me | flips | to;
    s->me = s->you ^ flips;
    s->you = mine;
    /* Two passes in a row were no turns: the game had ended before them, with the same side to move. */
    M passed = none(legal), stuck = passed & any(s->quiet);
    s->quiet = pick(passed, all(1), all(0));
    s->turns = pick(stuck, s->turns - 1, s->turns + 1);
    finish(s, t, stuck | none(~(s->me | s->you)), below(count(s->you), count(s->me)),
           below(count(s->me), count(s->you)), othello_me, othello_you);
}

/* ---- Connect Four, seven bits a column. ---- */

#define C4_BOTTOM 0x40810204081u
#define C4_BOARD (C4_BOTTOM * 63)
#define connect4_me 0
#define connect4_you 0

INLINE void connect4_step(lanes *s, tally *t) {
    V legal = ((s->me | s->you) + C4_BOTTOM) & C4_BOARD;
    V b = s->me | (legal & nth_group(legal, random_below(s, count(legal)), 7, 3));
    s->me = s->you;
    s->you = b;
    s->turns += 1;
    V p = b & b >> 1, q = b & b >> 6, r = b & b >> 7, u = b & b >> 8;
    M four = any((p & p >> 2) | (q & q >> 12) | (r & r >> 14) | (u & u >> 16));
    finish(s, t, four | at_most(all(42), s->turns), 0, four, connect4_me, connect4_you);
}

/* ---- Games in flight last from one batch to the next, so short games are not favoured. ---- */

#define DRIVER(G)                                                  \
    static void G##_playouts(lanes *kept, tally *total) {          \
        lanes s[WAYS];                                             \
        tally t = *total;                                          \
        memcpy(s, kept, sizeof s);                                 \
        for (int step = 0; step < 50000; step++)                   \
            UNROLL for (int w = 0; w < WAYS; w++) G##_step(s + w, &t); \
        memcpy(kept, s, sizeof s);                                 \
        *total = t;                                                \
    }
#define GAMES(X) X(ataxx) X(othello) X(connect4)
#define ENTRY(G) {#G, G##_me, G##_you, G##_playouts},
GAMES(DRIVER)

static const struct game {
    const char *name;
    u64 me, you;
    void (*playouts)(lanes *kept, tally *total);
} games[] = {GAMES(ENTRY)};

static u64 splitmix(u64 *seed) {
    u64 z = *seed += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return z ^ z >> 31;
}

static double sum(V v) { return (double)_mm512_reduce_add_epi64(I(v)); }
static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char **argv) {
    const struct game *game = NULL;
    for (size_t i = 0; argc == 4 && i < sizeof games / sizeof *games; i++)
        if (!strcmp(argv[1], games[i].name)) game = &games[i];
    if (!game || strcmp(argv[2], "playouts") || atof(argv[3]) <= 0) {
        fputs("usage: lanes GAME playouts SECONDS\nGAME is ataxx, othello or connect4\n", stderr);
        return 2;
    }
    lanes s[WAYS];
    tally t = {0};
    u64 seed = 1;
    for (int w = 0; w < WAYS; w++) {
        s[w] = (lanes){.me = all(game->me), .you = all(game->you)};
        for (int i = 0; i < 8; i++) s[w].seed0[i] = splitmix(&seed), s[w].seed1[i] = splitmix(&seed);
    }
    double began = cpu_seconds(), seconds;
    do game->playouts(s, &t);
    while ((seconds = cpu_seconds() - began) < atof(argv[3]));
    double n = sum(t.games), first = sum(t.first), second = sum(t.second);
    printf("{\"game\": \"%s\", \"playouts\": %.0f, \"seconds\": %.3f, "
           "\"playouts_per_second\": %.0f, \"mean_turns\": %.2f, "
           "\"first_wins\": %.0f, \"second_wins\": %.0f, \"draws\": %.0f}\n",
           game->name, n, seconds, n / seconds, sum(t.turns) / n, first, second, n - first - second);
    return 0;
}
