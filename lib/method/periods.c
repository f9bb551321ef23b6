#include "method/periods.h"

int64_t basecast__longer_period(int64_t period) {
    switch (period) {
    case 24: /* a week of hours, and of their usual parts */
    case 48:
    case 96:
    case 144:
    case 288:
    case 1440:
        return 7 * period;
    case 7: /* 52 weeks of days */
        return 364;
    default:
        return 0;
    }
}
