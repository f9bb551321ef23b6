/* The report's file. The library makes the page. */
#include "show/show.h"

#include <basecast.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static char *draft_name(const char *target) {
    const size_t size = strlen(target) + sizeof ".XXXXXX";
    char *draft = NEW(char, (int64_t)size);
    snprintf(draft, size, "%s.XXXXXX", target);
    return draft;
}

static bool can_create_draft(const char *target) {
    char *draft = draft_name(target);
    const int descriptor = mkstemp(draft);
    const int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
        unlink(draft);
    }
    free(draft);
    errno = cause;
    return descriptor >= 0;
}

static bool refuse(const char *path) {
    return FAIL("cannot write the report %s: %s", path, strerror(errno));
}

bool report_check_path(const char *path) {
    struct stat old;
    bool writable = false;
    if (stat(path, &old) != 0) {
        writable = can_create_draft(path);
    } else if (S_ISREG(old.st_mode)) {
        char *target = realpath(path, NULL);
        writable = target != NULL && access(target, W_OK) == 0 && can_create_draft(target);
        free(target);
    } else if (S_ISDIR(old.st_mode)) {
        errno = EISDIR;
    } else {
        writable = access(path, W_OK) == 0;
    }
    return writable || refuse(path);
}

static bool write_and_close(FILE *file, const char *page) {
    const bool is_written = file != NULL && fputs(page, file) >= 0;
    return file != NULL && fclose(file) == 0 && is_written;
}

static bool replace(const char *page, const char *target, mode_t mode) {
    char *draft = draft_name(target);
    const int descriptor = mkstemp(draft);
    const bool replaced = descriptor >= 0 && fchmod(descriptor, mode) == 0 &&
                          write_and_close(fdopen(descriptor, "w"), page) &&
                          rename(draft, target) == 0;
    const int cause = errno;
    if (!replaced && descriptor >= 0) {
        unlink(draft);
    }
    free(draft);
    errno = cause;
    return replaced;
}

static bool save(const char *page, const char *path) {
    struct stat old;
    bool written = false;
    if (stat(path, &old) != 0) {
        const mode_t mask = umask(0);
        umask(mask);
        written = replace(page, path, 0666 & ~mask);
    } else if (S_ISREG(old.st_mode)) {
        /* A link keeps pointing to the report. */
        char *target = realpath(path, NULL);
        written = target != NULL && access(target, W_OK) == 0 &&
                  replace(page, target, old.st_mode & 0777);
        free(target);
    } else {
        written = write_and_close(fopen(path, "w"), page);
    }
    return written || refuse(path);
}

static int32_t keep_page(void *context, const char *page, int64_t length) {
    *(char **)context = memcpy(NEW(char, length + 1), page, (size_t)length);
    return 0;
}

bool report_write(const findings *found) {
    const panel *data = found->data;
    const char *slash = strrchr(found->asked->file, '/');
    const char *title = slash != NULL ? slash + 1 : found->asked->file;
    const basecast_report report = {sizeof report,
                                    found->summary,
                                    &found->options,
                                    data->info.values,
                                    data->info.offsets,
                                    data->info.series_count,
                                    .title = strcmp(title, "-") != 0 ? title : NULL,
                                    .notes = data->forecasts.notes,
                                    .table = data->table,
                                    .segments = data->segments,
                                    .segment_title =
                                        data->segments != NULL ? found->asked->by : NULL,
                                    .doubts = found->doubts};
    char *page = NULL;
    const bool is_saved = OK(basecast_report_write(&report, keep_page, (void *)&page, &failure)) &&
                          save(page, found->asked->report);
    free(page);
    return is_saved;
}
