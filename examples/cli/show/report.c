#include "show/report.h"

#include "show/chart.h"
#include "show/figures.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SAMPLE_SERIES = 3 };

/* The colours are from the palette of Okabe and Ito, which the colour-blind can tell apart. */
static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:1040px;"
    "margin:24px auto;padding:0 20px;overflow-wrap:anywhere}"
    "h1{font-size:24px;margin:0}h2{font-size:19px;margin:36px 0 0;padding-top:14px;"
    "border-top:1px solid #d8dde4}"
    "header p,footer,figcaption,.card span,.card small{color:#566170}header p{margin:2px 0 0}"
    "footer{margin:28px 0;font-size:13px}figcaption b{color:#1c2430;margin-right:4px}"
    "section{display:flex;flex-wrap:wrap;gap:20px 24px;margin-top:18px}"
    "figure{margin:0;min-width:0}figure,details{overflow-x:auto}figcaption{margin-bottom:6px}"
    ".wide{flex:1 1 100%}.half{flex:1 1 340px;max-width:640px}.third{flex:1 1 "
    "280px;max-width:331px}"
    ".card{flex:1 1 240px;padding:10px 14px;background:#f4f6f9;border-left:4px solid var(--c)}"
    ".card>*{display:block}.card b{font-size:22px}.card small{font-size:13px}"
    ".verdict{font-size:17px;padding:12px 14px;background:#f4f6f9;border-left:4px solid var(--c)}"
    ".actual{--c:#1c2430}.best{--c:#0072b2}.pick{--c:#e69f00}.other,.inconclusive{--c:#8b96a5}"
    ".model,.beats{--c:#009e73}.m1{--c:#cc79a7}.m2,.loses,.failed{--c:#d55e00}"
    ".band{--c:#0072b226}.span{--c:#8b96a526}"
    "svg{display:block;width:100%}text{font-size:12px;fill:#566170}"
    ".label{fill:#1c2430;font-weight:600;stroke:#fff;stroke-width:3;paint-order:stroke}"
    ".rule{stroke:#e8ebef}.axis{stroke:#8b96a5}rect,circle,polygon{fill:var(--c)}"
    ".line{fill:none;stroke:var(--c);stroke-width:1.8;stroke-linejoin:round;stroke-linecap:round}"
    ".line.actual{stroke-width:1.4}.line.dashed{stroke-dasharray:5 4}"
    ".key{margin:0 0 4px;font-size:13px}.key span{display:inline-block;margin-right:16px}"
    ".key i{display:inline-block;width:20px;margin-right:6px;vertical-align:middle;"
    "border-top:3px solid var(--c)}.key .dashed{border-top-style:dashed}"
    ".key .band{border-top-width:12px}"
    "table{border-collapse:collapse;font-size:14px;font-variant-numeric:tabular-nums}"
    "td,th{padding:1px 14px 1px 0;text-align:left;white-space:nowrap}.number{text-align:right}"
    "th{border-bottom:1px solid #d8dde4}.bars{width:100%}.bars td{padding-right:8px}"
    ".bars td:nth-child(3){width:32%}.bars i{display:block;height:12px;background:var(--c)}"
    "details{margin-top:20px}summary{cursor:pointer;font-weight:600}";

static void put_element(FILE *out, const char *tag, const char *class_name, const char *text) {
    fprintf(out, class_name != NULL ? "<%s class='%s'>" : "<%s>", tag, class_name);
    put_escaped(out, text);
    fprintf(out, "</%s>", tag);
}

static void put_headlines(FILE *out, const ranking *ranks) {
    static const char *const styles[HEADLINES] = {"best", "pick", "other"};
    headline lines[HEADLINES];
    headlines_of(ranks, lines);
    for (int i = 0; i < HEADLINES; i++) {
        fprintf(out, "<div class='card %s'>", styles[i]);
        put_element(out, "span", NULL, lines[i].label);
        put_element(out, "b", NULL, lines[i].figure.text);
        put_element(out, "small", NULL, lines[i].detail.text);
        fputs("</div>\n", out);
    }
}

static void put_table(FILE *out, const ranking *ranks, bool all) {
    int hidden = 0;
    sheet grid = ranking_sheet(ranks, all, &hidden);
    fputs("<table>", out);
    for (int64_t i = 0; i < grid.count; i++) {
        const int column = (int)(i % grid.columns);
        fputs(column == 0 ? "<tr>" : "", out);
        put_element(out, i < grid.columns ? "th" : "td", grid.numeric[column] ? "number" : NULL,
                    grid.cells[i]);
        fputs(column == grid.columns - 1 ? "</tr>\n" : "", out);
    }
    fputs("</table>", out);
    sheet_free(&grid);
}

static void put_section(FILE *out, const ranking *ranks, bool with_sweeps) {
    fputs("<section>", out);
    put_headlines(out, ranks);
    if (ranks->series != WHOLE_PANEL) {
        figure_series(out, ranks);
    }
    figure_ranking(out, ranks);
    if (ranks->series != WHOLE_PANEL) {
        figure_forecasts(out, ranks);
    } else {
        fputs("<figure><figcaption><b>Across the series</b> Skill and wins are against the "
              "reference.</figcaption>",
              out);
        put_table(out, ranks, false);
        fputs("</figure>", out);
    }
    fputs("</section><section>", out);
    if (with_sweeps) {
        figure_sweeps(out, ranks);
    }
    fputs("</section>\n", out);
}

static void put_sample_series(FILE *out, const findings *found) {
    const int64_t count = basecast_result_series_count(found->head);
    for (int64_t series = 0, shown = 0; series < count && shown < SAMPLE_SERIES; series++) {
        ranking ranks = ranking_of(found, series);
        if (ranks.best >= 0) {
            put_element(out, "h2", NULL, say("Series %s", series_name(found->data, series)).text);
            put_section(out, &ranks, false);
            shown++;
        }
        ranking_free(&ranks);
    }
}

static void put_page(FILE *out, const findings *found) {
    const panel *data = found->data;
    const char *file = found->asked->file;
    const char *slash = strrchr(file, '/');
    const phrase title = say("Baselines for %s", strcmp(file, "-") == 0 ? "standard input"
                                                 : slash != NULL        ? slash + 1
                                                                        : file);
    fputs("<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
          "<meta name='viewport' content='width=device-width,initial-scale=1'>",
          out);
    put_element(out, "title", NULL, title.text);
    fprintf(out, "<style>%s</style></head>\n<body><header>", style);
    put_element(out, "h1", NULL, title.text);
    put_element(out, "p", NULL, data_words(found).text);
    fputs("</header>\n", out);
    for (int model = 0; model < data->model_count; model++) {
        const char *outcome = basecast_verdict_name(found->verdicts[model].outcome);
        put_element(out, "p", say("verdict %s", outcome).text, verdict_words(found, model).text);
    }
    ranking ranks = ranking_of(found, WHOLE_PANEL);
    put_section(out, &ranks, true);
    fprintf(out, "<details><summary>All %d methods</summary>", ranks.listed);
    put_table(out, &ranks, true);
    fputs("</details>\n", out);
    ranking_free(&ranks);
    if (data->series_count > 1) {
        put_sample_series(out, found);
    }
    fprintf(
        out,
        "<footer>The best method was chosen on the points that score it, which flatters it. The "
        "honest pick was chosen before them. Made by basecast %s.</footer></body></html>\n",
        basecast_version());
}

static bool write_and_close(FILE *out, const findings *found) {
    if (out == NULL) {
        return false;
    }
    put_page(out, found);
    const bool whole = !ferror(out);
    return fclose(out) == 0 && whole;
}

/* A template for mkstemp(), beside the target. The caller frees it. */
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

static bool replace(const findings *found, const char *target, mode_t mode) {
    char *draft = draft_name(target);
    const int descriptor = mkstemp(draft);
    const bool replaced = descriptor >= 0 && fchmod(descriptor, mode) == 0 &&
                          write_and_close(fdopen(descriptor, "w"), found) &&
                          rename(draft, target) == 0;
    const int cause = errno;
    if (!replaced && descriptor >= 0) {
        unlink(draft);
    }
    free(draft);
    errno = cause;
    return replaced;
}

bool report_write(const findings *found, const char *path) {
    struct stat old;
    bool written = false;
    if (stat(path, &old) != 0) {
        const mode_t mask = umask(0);
        umask(mask);
        written = replace(found, path, 0666 & ~mask);
    } else if (S_ISREG(old.st_mode)) {
        /* A link keeps pointing to the report. */
        char *target = realpath(path, NULL);
        written = target != NULL && access(target, W_OK) == 0 &&
                  replace(found, target, old.st_mode & 0777);
        free(target);
    } else {
        written = write_and_close(fopen(path, "w"), found);
    }
    return written || refuse(path);
}
