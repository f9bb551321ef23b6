#include "base/workers.h"

#include "base/error.h"
#include "base/traps.h"

#if defined(__wasm__) && !defined(__wasm_atomics__) && !defined(BASECAST_NO_THREADS)
#define BASECAST_NO_THREADS
#endif

#ifndef BASECAST_NO_THREADS
#include <pthread.h>
#include <sys/time.h>
#endif

#define WHOLE 0x1p30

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

/* The items of one call to basecast__share_tasks(), which its threads take in turn. */
typedef struct task_queue {
    bc_worker *caller;
    const basecast_host *host;

    bc_task *task;
    void *argument;
    int64_t items;
    _Atomic ptrdiff_t next;
    atomic_flag has_failed;
    basecast_status status; /* with `error`, written by the first to fail */
    basecast_error error;
} task_queue;

static __attribute__((cold)) void fail_with(task_queue *queue, basecast_status status,
                                            const basecast_error *error) {
    if (status != BASECAST_OK && !atomic_flag_test_and_set(&queue->has_failed)) {
        queue->status = status;
        queue->error = *error;
        stop_with(queue->caller->progress, status);
    }
}

static void take_items(void *argument, int32_t index) {
    BC_HOLD_TRAPS;
    task_queue *queue = argument;
    bc_progress *progress = queue->caller->progress;
    bc_worker worker = {
        progress, 1, (index == 0 || queue->host->execute != NULL) && queue->caller->reports, 0, 0};
    /* Even the caller takes a new arena, since its own lies beside what the others read. */
    bc_arena own = basecast__arena_open(queue->host, NULL, 0);
    basecast_error error = {0};
    basecast_status status = BASECAST_OK;
    while (status == BASECAST_OK && atomic_load(&progress->stop) == BASECAST_OK) {
        const int64_t item = atomic_fetch_add(&queue->next, 1);
        if (item >= queue->items) {
            break;
        }
        status = queue->task(queue->argument, item, &worker, &own, &error);
    }
    fail_with(queue, status, &error);
    atomic_fetch_add(&progress->done, (int32_t)(worker.share * WHOLE));
    basecast__arena_close(&own);
}

#ifdef BASECAST_NO_THREADS
static basecast_status run_threads(task_queue *queue, int64_t count, bc_arena *arena,
                                   basecast_error *error) {
    (void)count, (void)arena, (void)error;
    take_items(queue, 0);
    return BASECAST_OK;
}
#else
/* Users' models run on these threads, and musl's default is too small for many. */
enum { STACK_BYTES = 8 << 20 };

/* The threads that the library starts for one queue. */
typedef struct thread_group {
    task_queue *queue;
    pthread_mutex_t lock;
    pthread_cond_t has_finished;
    int64_t finished;
} thread_group;

static __attribute__((cold)) void *thread_main(void *argument) {
    thread_group *threads = argument;
    take_items(threads->queue, 1);
    (void)pthread_mutex_lock(&threads->lock);
    threads->finished++;
    (void)pthread_cond_signal(&threads->has_finished);
    (void)pthread_mutex_unlock(&threads->lock);
    return NULL;
}

/* Only the calling thread may report, so it goes on doing that while the others finish. */
static void report_until_finished(thread_group *threads, int64_t count) {
    enum { SECOND = 1000000000, PAUSE = SECOND / 50 };
    for (int is_over = 0; !is_over;) {
        struct timeval now;
        (void)gettimeofday(&now, NULL);
        const long later = (long)now.tv_usec * 1000 + PAUSE;
        const struct timespec until = {.tv_sec = now.tv_sec + later / SECOND,
                                       .tv_nsec = later % SECOND};
        (void)pthread_mutex_lock(&threads->lock);
        if (threads->finished < count) {
            (void)pthread_cond_timedwait(&threads->has_finished, &threads->lock, &until);
        }
        is_over = threads->finished == count;
        (void)pthread_mutex_unlock(&threads->lock);
        if (!is_over) {
            basecast_error error;
            fail_with(threads->queue, basecast__report_progress(threads->queue->caller, &error),
                      &error);
        }
    }
}

/* Works beside up to `count` new threads. A task's failure is left in `queue`. */
static __attribute__((cold, noinline)) basecast_status
run_threads(task_queue *queue, int64_t count, bc_arena *arena, basecast_error *error) {
    pthread_t *handles = BC_TAKE(arena, pthread_t, count);
    if (handles == NULL) {
        return BC_NO_MEMORY(error);
    }
    thread_group threads = {queue, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};
    int64_t started = 0;
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) == 0) {
        (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
        while (started < count &&
               pthread_create(&handles[started], &attributes, thread_main, &threads) == 0) {
            started++;
        }
        (void)pthread_attr_destroy(&attributes);
    }
    take_items(queue, 0);
    if (queue->caller->progress->report != NULL) {
        report_until_finished(&threads, started);
    }
    while (started > 0) {
        (void)pthread_join(handles[--started], NULL);
    }
    (void)pthread_cond_destroy(&threads.has_finished);
    (void)pthread_mutex_destroy(&threads.lock);
    return BASECAST_OK;
}
#endif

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
    task_queue queue = {worker, arena->host,      task,        argument, items,
                        0,      ATOMIC_FLAG_INIT, BASECAST_OK, {0}};
    const basecast_host *host = arena->host;
    if (host->execute != NULL) {
        host->execute(host->context, (int32_t)threads, take_items, &queue);
    } else {
        BC_TRY(run_threads(&queue, threads - 1, arena, error));
    }
    if (queue.status != BASECAST_OK && error != NULL) {
        *error = queue.error;
    }
    return queue.status;
}
