#include "compose/average.h"

#include "base/error.h"
#include "base/limits.h"

#include <float.h>
#include <stdio.h>

static void *member_state(const bc_members *members, int64_t index) {
    char *state = members->states;
    for (int64_t i = 0; i < index; i++) {
        state += members->methods[i].size;
    }
    return state;
}

basecast_status basecast__members_advance(const bc_members *members, const double *values,
                                          int64_t count, bc_work *work) {
    for (int64_t i = 0; i < members->count; i++) {
        const bc_method *member = &members->methods[i];
        BC_TRY(member->family->advance(member, member_state(members, i), values, count, work));
    }
    return BASECAST_OK;
}

enum { AVERAGED_STEPS = 128 };

/* The average is held between its members, so rounding neither moves a value that they agree on
 * nor overflows. */
static double weighted_average(const bc_members *members, double forecasts[][AVERAGED_STEPS],
                               int64_t step) {
    double sum = 0, total = 0, low = INFINITY, high = -INFINITY;
    for (int64_t i = 0; i < members->count; i++) {
        const double point = forecasts[i][step];
        const double weight = members->weights == NULL ? 1.0 / BC_MAX_MEMBERS : members->weights[i];
        if (fabs(point) <= DBL_MAX) {
            sum += weight * point;
            total += weight;
            low = point < low ? point : low;
            high = point > high ? point : high;
        }
    }
    const double mean = sum / total;
    return !(total > 0) ? NAN : mean < low ? low : mean > high ? high : mean;
}

/* The same for three members of equal weight, in a form that compilers vectorise. It gives NaN
 * where a member has no finite forecast. */
static void average_three(double forecasts[restrict][AVERAGED_STEPS], int64_t count,
                          double *restrict points) {
    const double weight = 1.0 / BC_MAX_MEMBERS;
    for (int64_t s = 0; s < count; s++) {
        const double a = forecasts[0][s], b = forecasts[1][s], c = forecasts[2][s];
        const double lesser = a < b ? a : b, greater = a > b ? a : b;
        const double low = lesser < c ? lesser : c, high = greater > c ? greater : c;
        const double sum = weight * a + weight * b + weight * c;
        const double mean = sum / (weight + weight + weight), raised = mean > low ? mean : low;
        points[s] = (raised < high ? raised : high) + (sum - sum);
    }
}

basecast_status basecast__members_predict(const bc_members *members, int64_t first, int64_t steps,
                                          double *points, bc_work *work) {
    double forecasts[BC_MAX_MEMBERS][AVERAGED_STEPS];
    for (int64_t done = 0; done < steps; done += AVERAGED_STEPS) {
        const int64_t count = bc_min(AVERAGED_STEPS, steps - done);
        for (int64_t i = 0; i < members->count; i++) {
            const bc_method *member = &members->methods[i];
            BC_TRY(member->family->predict(member, member_state(members, i), first + done, count,
                                           forecasts[i], work));
        }
        const int is_comb = members->count == 3 && members->weights == NULL;
        if (is_comb) {
            average_three(forecasts, count, points + done);
        }
        for (int64_t s = 0; s < count; s++) {
            if (!is_comb || isnan(points[done + s])) {
                points[done + s] = weighted_average(members, forecasts, s);
            }
        }
    }
    return BASECAST_OK;
}

static bc_members members_of(const bc_method *method, const void *state) {
    return (bc_members){method->inner, method->member_count, (void *)state, NULL};
}

static basecast_status average_fit(const bc_method *method, void *state, const double *history,
                                   int64_t length, int resumed, bc_work *work) {
    const bc_members members = members_of(method, state);
    for (int64_t i = 0; i < members.count; i++) {
        if (resumed == BC_FRESH) {
            BC_TRY(basecast__method_open(&members.methods[i], member_state(&members, i), work));
        }
        BC_TRY(basecast__method_fit(&members.methods[i], member_state(&members, i), history, length,
                                    resumed, work));
    }
    return BASECAST_OK;
}

static basecast_status average_advance(const bc_method *method, void *state, const double *values,
                                       int64_t count, bc_work *work) {
    const bc_members members = members_of(method, state);
    return basecast__members_advance(&members, values, count, work);
}

static basecast_status average_predict(const bc_method *method, void *state, int64_t first,
                                       int64_t steps, double *points, bc_work *work) {
    const bc_members members = members_of(method, state);
    return basecast__members_predict(&members, first, steps, points, work);
}

__attribute__((cold)) static void average_serialize(const bc_method *method, void *state,
                                                    bc_codec *codec) {
    const bc_members members = members_of(method, state);
    for (int64_t i = 0; i < members.count; i++) {
        basecast__method_serialize(&members.methods[i], member_state(&members, i), codec);
    }
}

typedef struct member_visitor {
    const char *member;
    bc_visit_estimate *visit;
    void *context;
} member_visitor;

__attribute__((cold)) static void visit_with_member_name(void *context, const char *name,
                                                         double value) {
    const member_visitor *visitor = context;
    char full[BC_MAX_NAME + 1];
    (void)snprintf(full, sizeof full, "%s.%s", visitor->member, name);
    visitor->visit(visitor->context, full, value);
}

__attribute__((cold)) static void average_describe(const bc_method *method, const void *state,
                                                   bc_visit_estimate *visit, void *context) {
    const bc_members members = members_of(method, state);
    for (int64_t i = 0; i < members.count; i++) {
        member_visitor visitor = {members.methods[i].family->signature, visit, context};
        bc_method_describe(&members.methods[i], member_state(&members, i), visit_with_member_name,
                           &visitor);
    }
}

const bc_family basecast__average = {
    .fit = average_fit,
    .advance = average_advance,
    .predict = average_predict,
    .serialize = average_serialize,
    .describe = average_describe,
};
