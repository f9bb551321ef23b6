#include "table/civil.h"

/* Years that start in March have their leap day last, and five months in every 153 days. They are
 * counted from a whole number of 400-year cycles ago, so that every division is unsigned. */
enum { CYCLE_DAYS = 146097, YEARS_AGO = 400 * 1000, DAYS_AGO = CYCLE_DAYS * 1000 + 719468 };

int64_t basecast__days_of(bc_date date) {
    const uint32_t since_march = (uint32_t)(date.month < 3 ? date.month + 9 : date.month - 3);
    const uint32_t year = (uint32_t)(date.year + YEARS_AGO - (date.month < 3));
    const uint32_t days =
        365 * year + year / 4 - year / 100 + year / 400 + (153 * since_march + 2) / 5;
    return (int64_t)days + date.day - 1 - DAYS_AGO;
}

bc_date basecast__date_of(int64_t days) {
    const uint32_t quarters = 4 * (uint32_t)(days + DAYS_AGO) + 3;
    const uint32_t into_century = quarters % CYCLE_DAYS | 3;
    const uint32_t year = 100 * (quarters / CYCLE_DAYS) + into_century / 1461;
    const uint32_t into_year = into_century % 1461 / 4;
    const uint32_t since_march = (5 * into_year + 2) / 153;
    return (bc_date){(int64_t)year - YEARS_AGO + (since_march >= 10),
                     (int)(since_march >= 10 ? since_march - 9 : since_march + 3),
                     (int)(into_year - (153 * since_march + 2) / 5 + 1)};
}

bool basecast__monday_of_week(int64_t year, int64_t week, int64_t *days) {
    const int64_t fourth = basecast__days_of((bc_date){year, 1, 4});
    *days = fourth - bc_weekday_of(fourth) + 7 * (week - 1);
    return basecast__date_of(*days + 3).year == year;
}

int basecast__week_of(int64_t days, int64_t *year) {
    const int64_t thursday = days - bc_weekday_of(days) + 3;
    *year = basecast__date_of(thursday).year;
    return (int)((thursday - basecast__days_of((bc_date){*year, 1, 1})) / 7 + 1);
}

int64_t basecast__day_in_month(int64_t month, int day) {
    bc_date date = {bc_floor_divide(month, 12), (int)bc_floor_modulo(month, 12) + 1, day};
    const int length = bc_days_in_month(date.year, date.month);
    date.day = day < length ? day : length;
    return basecast__days_of(date);
}
