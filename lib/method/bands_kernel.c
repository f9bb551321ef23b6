#include "method/bands.h"

#include "simd/vector.h"

BC_INLINE void write_band_lanes(const bc_bands *bands, int64_t s, int64_t lanes, double *rows,
                                int64_t stride) {
    const bc_vec size = bc_load_rest(bands->sizes + s, lanes);
    const bc_vec overlap =
        bands->overlaps == NULL ? (bc_vec){0} : bc_load_rest(bands->overlaps + s, lanes);
    const bc_vec floor = bc_splat(bands->has_floor ? 0 : -INFINITY);
    const double *points = bands->points;
    const int64_t origin_stride = bands->origin_stride, end = s + bands->origins * origin_stride;
    for (int64_t row = 0; row < bands->row_count; row++, rows += stride) {
        const bc_vec plain = bands->multiples[row] * size;
        const bc_vec width =
            bands->overlaps == NULL ? plain : plain * (1 + bands->widenings[row] * overlap);
        for (int64_t i = s; i < end; i += origin_stride) {
            const bc_vec point = bc_load_rest(points + i, lanes);
            const bc_vec raw = point + width, lowest = bc_lesser(point, floor);
            const bc_vec quantile =
                bc_select(bc_present(point), bc_select(bc_less(raw, lowest), lowest, raw), point);
            if (lanes == BC_LANES) {
                bc_store(rows + i, quantile);
            } else {
                bc_store_first(rows + i, quantile, lanes);
            }
        }
    }
}

static void write_bands(const bc_bands *bands, double *rows, int64_t stride) {
    int64_t s = 0;
    for (; s + BC_LANES <= bands->steps; s += BC_LANES) {
        write_band_lanes(bands, s, BC_LANES, rows, stride);
    }
    if (s < bands->steps) {
        write_band_lanes(bands, s, bands->steps - s, rows, stride);
    }
}

const bc_band_kernels BC_KERNEL(basecast__bands) = {write_bands};
