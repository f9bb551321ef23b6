#include "method/bands.h"

#include "simd/vector.h"

BC_INLINE void write_lanes(const bc_bands *bands, int64_t s, int64_t lanes, double *rows,
                           int64_t stride) {
    const bc_vec point = bc_load_rest(bands->points + s, lanes);
    const bc_mask has_point = bc_present(point);
    const bc_vec size = bc_load_rest(bands->sizes + s, lanes);
    const bc_vec doubt =
        bands->doubts == NULL ? (bc_vec){0} : bc_load_rest(bands->doubts + s, lanes);
    const bc_vec lowest = bands->has_floor ? bc_lesser(point, bc_splat(0)) : bc_splat(-INFINITY);
    for (int64_t row = 0; row < bands->row_count; row++, rows += stride) {
        const bc_vec width = bands->multiples[row] * size;
        const bc_vec raw =
            point + (bands->doubts == NULL ? width : width * (1 + bands->widenings[row] * doubt));
        const bc_vec quantile =
            bc_select(has_point, bc_select(bc_less(raw, lowest), lowest, raw), point);
        if (lanes == BC_LANES) {
            bc_store(rows + s, quantile);
        } else {
            bc_store_first(rows + s, quantile, lanes);
        }
    }
}

static void write_bands(const bc_bands *bands, double *rows, int64_t stride) {
    int64_t s = 0;
    for (; s + BC_LANES <= bands->steps; s += BC_LANES) {
        write_lanes(bands, s, BC_LANES, rows, stride);
    }
    if (s < bands->steps) {
        write_lanes(bands, s, bands->steps - s, rows, stride);
    }
}

const bc_band_kernels BC_KERNEL(basecast__bands) = {write_bands};
