#include "base/workers.h"

#include "base/error.h"
#include "base/traps.h"

#include <pthread.h>
#include <time.h>

#define WHOLE 0x1p30

/* Users' models run on these threads, and musl's default is too small for many. */
enum { STACK_BYTES = 8 << 20 };

static basecast_status stop_with(bc_progress *progress, basecast_status status) {
    int32_t first = BASECAST_OK;
    return atomic_compare_exchange_strong(&progress->stop, &first, status) ? status : first;
}

basecast_status basecast__report_progress(bc_worker *worker, basecast_error *error) {
    bc_progress *progress = worker->progress;
    const int32_t units = (int32_t)(worker->share * WHOLE);
    atomic_fetch_add(&progress->done, units);
    worker->share -= units / WHOLE;
    worker->effort = 0;
    basecast_status status = atomic_load(&progress->stop);
    if (status == BASECAST_OK && worker->reports && progress->report != NULL &&
        !atomic_flag_test_and_set(&progress->is_reporting)) {
        const double done = (double)atomic_load(&progress->done) / WHOLE;
        if (progress->report(progress->context, done < 1 ? done : 1) != 0) {
            status = stop_with(progress, BASECAST_CANCELLED);
        }
        atomic_flag_clear(&progress->is_reporting);
    }
    return status == BASECAST_OK ? status
                                 : BC_FAIL(error, status, "%s", basecast_status_text(status));
}

typedef struct shift {
    bc_worker *leader;
    const basecast_host *host;

    bc_task *task;
    void *argument;
    int64_t items;
    _Atomic ptrdiff_t next;
    atomic_flag has_failed;
    basecast_status status; /* with `error`, written by the first to fail */
    basecast_error error;
} shift;

static void fail_with(shift *all, basecast_status status, const basecast_error *error) {
    if (status != BASECAST_OK && !atomic_flag_test_and_set(&all->has_failed)) {
        all->status = status;
        all->error = *error;
        stop_with(all->leader->progress, status);
    }
}

static void take_items(void *argument, int32_t index) {
    BC_HOLD_TRAPS;
    shift *all = argument;
    bc_progress *progress = all->leader->progress;
    bc_worker worker = {progress, 1,
                        (index == 0 || all->host->execute != NULL) && all->leader->reports, 0, 0};
    /* Even the leader takes a new arena, since its own lies beside what the others read. */
    bc_arena own = basecast__arena_open(all->host, NULL, 0);
    basecast_error error = {0};
    basecast_status status = BASECAST_OK;
    while (status == BASECAST_OK && atomic_load(&progress->stop) == BASECAST_OK) {
        const int64_t item = atomic_fetch_add(&all->next, 1);
        if (item >= all->items) {
            break;
        }
        status = all->task(all->argument, item, &worker, &own, &error);
    }
    fail_with(all, status, &error);
    atomic_fetch_add(&progress->done, (int32_t)(worker.share * WHOLE));
    basecast__arena_close(&own);
}

/* The library's own threads for one shift. */
typedef struct team {
    shift *all;
    pthread_mutex_t lock;
    pthread_cond_t has_finished;
    int64_t finished;
} team;

static void *follow(void *argument) {
    team *threads = argument;
    take_items(threads->all, 1);
    (void)pthread_mutex_lock(&threads->lock);
    threads->finished++;
    (void)pthread_cond_signal(&threads->has_finished);
    (void)pthread_mutex_unlock(&threads->lock);
    return NULL;
}

/* Only the calling thread may report, so it goes on doing that while the others finish. */
static void report_until_finished(team *threads, int64_t count) {
    enum { SECOND = 1000000000, PAUSE = SECOND / 50 };
    for (int is_over = 0; !is_over;) {
        struct timespec until;
        (void)clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + PAUSE) / SECOND;
        until.tv_nsec = (until.tv_nsec + PAUSE) % SECOND;
        (void)pthread_mutex_lock(&threads->lock);
        if (threads->finished < count) {
            (void)pthread_cond_timedwait(&threads->has_finished, &threads->lock, &until);
        }
        is_over = threads->finished == count;
        (void)pthread_mutex_unlock(&threads->lock);
        if (!is_over) {
            basecast_error error;
            fail_with(threads->all, basecast__report_progress(threads->all->leader, &error),
                      &error);
        }
    }
}

static void run_threads(shift *all, pthread_t *handles, int64_t count) {
    team threads = {all, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};
    int64_t started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (started < count &&
               pthread_create(&handles[started], &attributes, follow, &threads) == 0) {
            started++;
        }
        (void)pthread_attr_destroy(&attributes);
    }
    take_items(all, 0);
    if (all->leader->progress->report != NULL) {
        report_until_finished(&threads, started);
    }
    while (started > 0) {
        (void)pthread_join(handles[--started], NULL);
    }
    (void)pthread_cond_destroy(&threads.has_finished);
    (void)pthread_mutex_destroy(&threads.lock);
}

basecast_status basecast__share_tasks(bc_worker *worker, int64_t threads, int64_t items,
                                      bc_task *task, void *argument, bc_arena *arena,
                                      basecast_error *error) {
    threads = bc_min(threads, items);
    if (threads <= 1) {
        for (int64_t item = 0; item < items; item++) {
            BC_TRY(task(argument, item, worker, arena, error));
        }
        return BASECAST_OK;
    }
    shift all = {worker, arena->host, task, argument, items, 0, ATOMIC_FLAG_INIT, BASECAST_OK, {0}};
    const basecast_host *host = arena->host;
    if (host->execute != NULL) {
        host->execute(host->context, (int32_t)threads, take_items, &all);
    } else {
        pthread_t *handles = BC_TAKE(arena, pthread_t, threads - 1);
        if (handles == NULL) {
            return BC_NO_MEMORY(error);
        }
        run_threads(&all, handles, threads - 1);
    }
    if (all.status != BASECAST_OK && error != NULL) {
        *error = all.error;
    }
    return all.status;
}
