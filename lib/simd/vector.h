/* A vector of doubles as wide as the register, for *_kernel.c files. The only intrinsics.
 *
 * The operators + - * / work on bc_vec, with a vector or a double on either side. */
#ifndef BC_SIMD_VECTOR_H
#define BC_SIMD_VECTOR_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#if defined(BC_LANES)
/* Given by the single header, where pragmas choose the instruction set. */
#elif defined(__AVX512F__) && defined(__AVX512DQ__)
#define BC_LANES 8
#elif defined(__AVX2__) && defined(__FMA__)
#define BC_LANES 4
#else
#define BC_LANES 2
#endif

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define BC_INLINE static inline __attribute__((always_inline))

/* Before a loop of a few constant rounds, so that its vectors stay in registers. */
#ifdef __clang__
#define BC_UNROLL
#else
#define BC_UNROLL _Pragma("GCC unroll 8")
#endif

typedef double bc_vec __attribute__((vector_size(8 * BC_LANES)));
typedef int64_t bc_bits __attribute__((vector_size(8 * BC_LANES)));
typedef double bc_pair __attribute__((vector_size(16)));

/* One truth value for each lane. Combine masks with &, | and ^, and negate with bc_not(). */
#if BC_LANES == 8
typedef __mmask8 bc_mask;
#else
typedef bc_bits bc_mask;
#endif

BC_INLINE bc_vec bc_splat(double x) {
    return x - (bc_vec){0};
}

/* 0, 1, 2, ... */
BC_INLINE bc_vec bc_iota(void) {
    static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    bc_vec v;
    memcpy(&v, numbers, sizeof v);
    return v;
}

BC_INLINE bc_vec bc_load(const double *from) {
    bc_vec v;
    memcpy(&v, from, sizeof v);
    return v;
}

BC_INLINE void bc_store(double *to, bc_vec v) {
    memcpy(to, &v, sizeof v);
}

/* Asks the cache for the values that a loop over `vectors` at a time will read a page later. They
 * may lie past the end of the array. */
BC_INLINE void bc_fetch_ahead(const double *at, int vectors) {
    enum { CACHE_LINE = 64, PAGE = 4096 };
    BC_UNROLL
    for (int offset = 0; offset < vectors * (int)sizeof(bc_vec); offset += CACHE_LINE) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        __builtin_prefetch((const void *)((uintptr_t)at + PAGE + (uintptr_t)offset));
    }
}

BC_INLINE bc_vec bc_abs(bc_vec v) {
    return (bc_vec)((bc_bits)v & INT64_MAX);
}

/* Comparisons are false in a lane that holds NaN. */
#if BC_LANES == 8
BC_INLINE bc_mask bc_less(bc_vec a, bc_vec b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}
BC_INLINE bc_mask bc_at_most(bc_vec a, bc_vec b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LE_OQ);
}
BC_INLINE bc_mask bc_equal(bc_vec a, bc_vec b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}
BC_INLINE bc_vec bc_select(bc_mask m, bc_vec yes, bc_vec no) {
    return _mm512_mask_blend_pd(m, no, yes);
}
BC_INLINE bc_vec bc_keep(bc_mask m, bc_vec v) {
    return _mm512_maskz_mov_pd(m, v);
}
#else
#if BC_LANES == 2 && defined(__SSE2__) /* gcc 12 cannot combine the operators' masks on SSE2 */
BC_INLINE bc_mask bc_less(bc_vec a, bc_vec b) {
    return (bc_mask)_mm_cmplt_pd(a, b);
}
BC_INLINE bc_mask bc_at_most(bc_vec a, bc_vec b) {
    return (bc_mask)_mm_cmple_pd(a, b);
}
BC_INLINE bc_mask bc_equal(bc_vec a, bc_vec b) {
    return (bc_mask)_mm_cmpeq_pd(a, b);
}
#else
BC_INLINE bc_mask bc_less(bc_vec a, bc_vec b) {
    return (bc_mask)(a < b);
}
BC_INLINE bc_mask bc_at_most(bc_vec a, bc_vec b) {
    return (bc_mask)(a <= b);
}
BC_INLINE bc_mask bc_equal(bc_vec a, bc_vec b) {
    return (bc_mask)(a == b);
}
#endif
BC_INLINE bc_vec bc_select(bc_mask m, bc_vec yes, bc_vec no) {
#if BC_LANES == 4
    return _mm256_blendv_pd(no, yes, (bc_vec)m);
#else
    return (bc_vec)(((bc_bits)yes & m) | ((bc_bits)no & ~m));
#endif
}
/* v where the mask is true, and zero elsewhere. */
BC_INLINE bc_vec bc_keep(bc_mask m, bc_vec v) {
    return (bc_vec)((bc_bits)v & m);
}
#endif

BC_INLINE bc_mask bc_not(bc_mask m) {
    return (bc_mask)~m;
}

/* True where a value is not NaN. */
BC_INLINE bc_mask bc_present(bc_vec v) {
    return bc_equal(v, v);
}

/* Lane i of the mask as bit i. */
BC_INLINE unsigned bc_mask_bits(bc_mask m) {
#if BC_LANES == 8
    return m;
#elif BC_LANES == 4
    return (unsigned)_mm256_movemask_pd((bc_vec)m);
#elif defined(__SSE2__)
    return (unsigned)_mm_movemask_pd((bc_vec)m);
#else
    return (unsigned)((m[0] & 1) | (m[1] & 2));
#endif
}

/* How many lanes are true. */
BC_INLINE int bc_count(bc_mask m) {
    const unsigned bits = bc_mask_bits(m);
    return BC_LANES == 2 ? (int)(bits - (bits >> 1)) : __builtin_popcount(bits);
}

BC_INLINE int bc_all(bc_mask m) {
    return bc_mask_bits(m) == (1U << BC_LANES) - 1;
}

/* Adds one to the counts where the mask is true. */
BC_INLINE bc_bits bc_count_lanes(bc_bits counts, bc_mask m) {
#if BC_LANES == 8
    return (bc_bits)_mm512_mask_add_epi64((__m512i)counts, m, (__m512i)counts,
                                          _mm512_set1_epi64(1));
#else
    return counts - m;
#endif
}

/* True in the first `count` lanes; count is from 0 to BC_LANES. */
BC_INLINE bc_mask bc_first(int64_t count) {
#if BC_LANES == 8
    return (bc_mask)((1U << count) - 1);
#else
    return bc_less(bc_iota(), bc_splat((double)count));
#endif
}

/* Reads only the first `count` lanes, from 0 to BC_LANES, and gives zero in the others. */
BC_INLINE bc_vec bc_load_first(const double *from, int64_t count) {
#if BC_LANES == 8
    return _mm512_maskz_loadu_pd(bc_first(count), from);
#elif BC_LANES == 4
    return _mm256_maskload_pd(from, (__m256i)bc_first(count));
#else
    return (bc_vec){count > 0 ? from[0] : 0, count > 1 ? from[1] : 0};
#endif
}

/* A whole vector, or the `left` values that remain. */
BC_INLINE bc_vec bc_load_rest(const double *from, int64_t left) {
    return left >= BC_LANES ? bc_load(from) : bc_load_first(from, left);
}

BC_INLINE void bc_store_first(double *to, bc_vec v, int64_t count) {
#if BC_LANES == 8
    _mm512_mask_storeu_pd(to, bc_first(count), v);
#else
    for (int i = 0; i < BC_LANES; i++) {
        if (i < count) {
            to[i] = v[i];
        }
    }
#endif
}

BC_INLINE void bc_store_rest(double *to, bc_vec v, int64_t left) {
    if (left >= BC_LANES) {
        bc_store(to, v);
    } else {
        bc_store_first(to, v, left);
    }
}

/* Both give `b` when `a` is NaN. `b` must not be NaN. */
#if BC_LANES == 8
BC_INLINE bc_vec bc_lesser(bc_vec a, bc_vec b) {
    return _mm512_min_pd(a, b);
}
BC_INLINE bc_vec bc_greater(bc_vec a, bc_vec b) {
    return _mm512_max_pd(a, b);
}
#elif BC_LANES == 4
BC_INLINE bc_vec bc_lesser(bc_vec a, bc_vec b) {
    return _mm256_min_pd(a, b);
}
BC_INLINE bc_vec bc_greater(bc_vec a, bc_vec b) {
    return _mm256_max_pd(a, b);
}
#elif defined(__SSE2__)
BC_INLINE bc_vec bc_lesser(bc_vec a, bc_vec b) {
    return _mm_min_pd(a, b);
}
BC_INLINE bc_vec bc_greater(bc_vec a, bc_vec b) {
    return _mm_max_pd(a, b);
}
#elif defined(__aarch64__)
BC_INLINE bc_vec bc_lesser(bc_vec a, bc_vec b) {
    return vminnmq_f64(a, b);
}
BC_INLINE bc_vec bc_greater(bc_vec a, bc_vec b) {
    return vmaxnmq_f64(a, b);
}
#else
BC_INLINE bc_vec bc_lesser(bc_vec a, bc_vec b) {
    return bc_select(bc_less(a, b), a, b);
}
BC_INLINE bc_vec bc_greater(bc_vec a, bc_vec b) {
    return bc_select(bc_less(b, a), a, b);
}
#endif

/* The greater of two, given the lesser; neither is NaN. With AVX-512 it is a ^ b ^ lesser, one
 * instruction that more of a processor's units can run than can compare. */
BC_INLINE bc_vec bc_other(bc_vec a, bc_vec b, bc_vec lesser) {
#if BC_LANES == 8
    return (bc_vec)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)lesser, 0x96);
#else
    (void)lesser;
    return bc_greater(a, b);
#endif
}

/* a * b + c, with one rounding where BC_FUSED is 1. Its bits differ between instruction sets, so
 * nothing that is chosen by comparison, such as a fitted parameter, may depend on it. */
#if BC_LANES == 8
#define BC_FUSED 1
BC_INLINE bc_vec bc_mul_add(bc_vec a, bc_vec b, bc_vec c) {
    return _mm512_fmadd_pd(a, b, c);
}
#elif BC_LANES == 4
#define BC_FUSED 1
BC_INLINE bc_vec bc_mul_add(bc_vec a, bc_vec b, bc_vec c) {
    return _mm256_fmadd_pd(a, b, c);
}
#elif defined(__aarch64__)
#define BC_FUSED 1
BC_INLINE bc_vec bc_mul_add(bc_vec a, bc_vec b, bc_vec c) {
    return vfmaq_f64(c, a, b);
}
#else
#define BC_FUSED 0
BC_INLINE bc_vec bc_mul_add(bc_vec a, bc_vec b, bc_vec c) {
    return a * b + c;
}
#endif

BC_INLINE bc_vec bc_sqrt(bc_vec v) {
#if BC_LANES == 8
    return _mm512_sqrt_pd(v);
#elif BC_LANES == 4
    return _mm256_sqrt_pd(v);
#elif defined(__SSE2__)
    return _mm_sqrt_pd(v);
#else
    return (bc_vec){sqrt(v[0]), sqrt(v[1])};
#endif
}

/* The sum of the lanes, pairwise. */
BC_INLINE double bc_total(bc_vec v) {
#if BC_LANES == 8
    return _mm512_reduce_add_pd(v);
#elif BC_LANES == 4
    const __m128d halves = _mm256_castpd256_pd128(v) + _mm256_extractf128_pd(v, 1);
    return halves[0] + halves[1];
#else
    return v[0] + v[1];
#endif
}

/* bc_total() of two vectors, with the same bits, for little more than the cost of one. */
BC_INLINE bc_pair bc_total_each(bc_vec a, bc_vec b) {
#if BC_LANES >= 4
#if BC_LANES == 8
    const bc_vec fours = _mm512_shuffle_f64x2(a, b, 0x44) + _mm512_shuffle_f64x2(a, b, 0xEE);
    const __m256d x = _mm512_castpd512_pd256(fours), y = _mm512_extractf64x4_pd(fours, 1);
#else
    const __m256d x = a, y = b;
#endif
    const __m256d lows = _mm256_unpacklo_pd(x, y), highs = _mm256_unpackhi_pd(x, y);
    return (_mm256_castpd256_pd128(lows) + _mm256_extractf128_pd(lows, 1)) +
           (_mm256_castpd256_pd128(highs) + _mm256_extractf128_pd(highs, 1));
#else
    return (bc_pair){a[0] + a[1], b[0] + b[1]};
#endif
}

BC_INLINE int64_t bc_total_count(bc_bits counts) {
#if BC_LANES == 8
    return _mm512_reduce_add_epi64((__m512i)counts);
#elif BC_LANES == 4
    return (counts[0] + counts[2]) + (counts[1] + counts[3]);
#else
    return counts[0] + counts[1];
#endif
}

/* Lane i takes lane i - by, and the first `by` lanes take the last ones of `before`. `by` is a
 * constant: a power of two below BC_LANES, or BC_LANES - 1. */
BC_INLINE bc_vec bc_shift_in(bc_vec before, bc_vec v, int by) {
#if BC_LANES == 8
    const __m512i low = (__m512i)before, high = (__m512i)v;
    return (bc_vec)(by == 1   ? _mm512_alignr_epi64(high, low, 7)
                    : by == 2 ? _mm512_alignr_epi64(high, low, 6)
                    : by == 4 ? _mm512_alignr_epi64(high, low, 4)
                              : _mm512_alignr_epi64(high, low, 1));
#elif BC_LANES == 4
    const bc_vec middle = _mm256_permute2f128_pd(before, v, 0x21);
    if (by == 2) {
        return middle;
    }
    return by == 1 ? _mm256_shuffle_pd(middle, v, 5) : _mm256_shuffle_pd(before, middle, 5);
#else
    (void)by;
    return (bc_vec){before[1], v[0]};
#endif
}

/* Lane j of v[i] changes places with lane i of v[j]. */
BC_INLINE void bc_transpose(bc_vec v[BC_LANES]) {
#if BC_LANES == 8
    bc_vec pairs[8];
    bc_vec fours[8];
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = _mm512_unpacklo_pd(v[i], v[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_pd(v[i], v[i + 1]);
    }
    for (int k = 0; k < 4; k++) {
        const int i = k + (k & 2);
        fours[i] = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0x88);
        fours[i + 2] = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0xDD);
    }
    for (int i = 0; i < 4; i++) {
        v[i] = _mm512_shuffle_f64x2(fours[i], fours[i + 4], 0x88);
        v[i + 4] = _mm512_shuffle_f64x2(fours[i], fours[i + 4], 0xDD);
    }
#elif BC_LANES == 4
    const bc_vec pairs[4] = {_mm256_unpacklo_pd(v[0], v[1]), _mm256_unpackhi_pd(v[0], v[1]),
                             _mm256_unpacklo_pd(v[2], v[3]), _mm256_unpackhi_pd(v[2], v[3])};
    for (int i = 0; i < 2; i++) {
        v[i] = _mm256_permute2f128_pd(pairs[i], pairs[i + 2], 0x20);
        v[i + 2] = _mm256_permute2f128_pd(pairs[i], pairs[i + 2], 0x31);
    }
#else
    const bc_vec firsts = {v[0][0], v[1][0]};
    v[1] = (bc_vec){v[0][1], v[1][1]};
    v[0] = firsts;
#endif
}

#endif
