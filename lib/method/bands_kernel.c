#include "method/bands.h"

#include "simd/vector.h"

BC_INLINE bc_vec band_width(const bc_bands *bands, int64_t row, bc_vec size, bc_vec overlap) {
    const bc_vec plain = bands->multiples[row] * size;
    return bands->overlaps == NULL ? plain : plain * (1 + bands->widenings[row] * overlap);
}

BC_INLINE bc_vec overlaps_at(const bc_bands *bands, int64_t s, int64_t left) {
    return bands->overlaps == NULL ? (bc_vec){0} : bc_load_rest(bands->overlaps + s, left);
}

BC_INLINE void store_quantiles(double *to, bc_vec point, bc_vec width, bc_vec floor, int64_t left) {
    const bc_vec raw = point + width, lowest = bc_lesser(point, floor);
    const bc_vec quantile =
        bc_select(bc_present(point), bc_select(bc_less(raw, lowest), lowest, raw), point);
    bc_store_rest(to, quantile, left);
}

static void write_origin_bands(const bc_bands *bands, const double *points, double *rows,
                               int64_t stride) {
    const bc_vec floor = bc_splat(bands->has_floor ? 0 : -INFINITY);
    for (int64_t s = 0, steps = bands->steps; s < steps; s += BC_LANES) {
        const bc_vec point = bc_load_rest(points + s, steps - s);
        const bc_vec size = bc_load_rest(bands->sizes + s, steps - s);
        const bc_vec overlap = overlaps_at(bands, s, steps - s);
        for (int64_t row = 0; row < bands->row_count; row++) {
            store_quantiles(rows + row * stride + s, point, band_width(bands, row, size, overlap),
                            floor, steps - s);
        }
    }
}

/* Origins that follow one another without a gap are written as one run, in whole vectors. The
 * widths go on past the last step with the first ones again, so a vector may span several origins.
 */
static void write_adjoining_bands(const bc_bands *bands, int64_t row, double *to) {
    const int64_t steps = bands->steps, cells = bands->origins * steps, shift = BC_LANES % steps;
    double widths[BC_BAND_STEPS + 2 * BC_LANES];
    for (int64_t s = 0; s == 0 || s < steps; s += BC_LANES) {
        bc_store(widths + s, band_width(bands, row, bc_load_rest(bands->sizes + s, steps - s),
                                        overlaps_at(bands, s, steps - s)));
    }
    for (int64_t s = 0; s < BC_LANES; s++) {
        widths[steps + s] = widths[s];
    }
    const bc_vec floor = bc_splat(bands->has_floor ? 0 : -INFINITY);
    const double *points = bands->points;
    int64_t i = 0, s = 0;
    for (; i + BC_LANES <= cells; i += BC_LANES, s += s + shift < steps ? shift : shift - steps) {
        store_quantiles(to + i, bc_load(points + i), bc_load(widths + s), floor, BC_LANES);
    }
    store_quantiles(to + i, bc_load_first(points + i, cells - i), bc_load(widths + s), floor,
                    cells - i);
}

static void write_bands(const bc_bands *bands, double *rows, int64_t stride) {
    const int adjoin = bands->origins > 1 && bands->origin_stride == bands->steps;
    for (int64_t row = 0; adjoin && row < bands->row_count; row++) {
        write_adjoining_bands(bands, row, rows + row * stride);
    }
    for (int64_t i = 0; !adjoin && i < bands->origins; i++) {
        write_origin_bands(bands, bands->points + i * bands->origin_stride,
                           rows + i * bands->origin_stride, stride);
    }
}

const bc_band_kernels BC_KERNEL(basecast__bands) = {write_bands};
