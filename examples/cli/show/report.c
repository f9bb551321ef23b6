/* The report's file. The library makes the page. */
#include "show/show.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(FILE *file, const char *page) {
    const bool is_written = file != NULL && fputs(page, file) >= 0;
    return file != NULL && fclose(file) == 0 && is_written;
}

static bool replace(const char *page, const char *target, mode_t mode) {
    char *draft = NEW(char, (int64_t)(strlen(target) + sizeof ".XXXXXX"));
    stpcpy(stpcpy(draft, target), ".XXXXXX");
    const int descriptor = mkstemp(draft);
    const bool is_done = descriptor >= 0 && fchmod(descriptor, mode) == 0 &&
                         write_and_close(fdopen(descriptor, "w"), page != NULL ? page : "") &&
                         (page != NULL ? rename(draft, target) : unlink(draft)) == 0;
    const int cause = errno;
    if (!is_done && descriptor >= 0) {
        unlink(draft);
    }
    free(draft);
    errno = cause;
    return is_done;
}

void report_save(const char *page, const char *path) {
    struct stat old;
    bool is_done = false;
    if (stat(path, &old) != 0) {
        const mode_t mask = umask(0);
        umask(mask);
        is_done = replace(page, path, 0666 & ~mask);
    } else if (S_ISREG(old.st_mode)) {
        /* A link keeps pointing to the report. */
        char *target = realpath(path, NULL);
        is_done = target != NULL && access(target, W_OK) == 0 &&
                  replace(page, target, old.st_mode & 0777);
        free(target);
    } else if (S_ISDIR(old.st_mode)) {
        errno = EISDIR;
    } else {
        is_done = page != NULL ? write_and_close(fopen(path, "w"), page) : access(path, W_OK) == 0;
    }
    if (!is_done) {
        FAIL("cannot write the report %s: %s", path, strerror(errno));
    }
}

static int32_t keep_page(void *context, const char *page, int64_t length) {
    *(char **)context = memcpy(NEW(char, length + 1), page, (size_t)length);
    return 0;
}

void report_write(const findings *found) {
    const panel *data = found->data;
    const char *slash = strrchr(found->asked->file, '/');
    const char *title = slash != NULL ? slash + 1 : found->asked->file;
    const basecast_report report = {
        sizeof report,
        found->summary,
        &found->options,
        data->info.values,
        data->info.offsets,
        data->info.series_count,
        .title = strcmp(title, "-") != 0 ? title : NULL,
        .notes = data->forecasts.notes,
        .table = data->table,
        .segments = data->segments,
        .segment_title = data->segments != NULL ? data->by : NULL,
        .doubts = found->doubts,
    };
    char *page = NULL;
    check(basecast_report_write(&report, keep_page, (void *)&page, &failure));
    report_save(page, found->asked->report);
    free(page);
}
