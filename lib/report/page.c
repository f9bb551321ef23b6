#include "report/page.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdarg.h>

static void append_bytes(bc_page *page, const char *bytes, int64_t count) {
    count = bc_min(count, BC_PAGE_CAPACITY - page->length);
    memcpy(page->text + page->length, bytes, (size_t)count);
    page->length += count;
}

static void append_markup(bc_page *page, const char *markup) {
    append_bytes(page, markup, (int64_t)strlen(markup));
}

static void append_integer(bc_page *page, int64_t value) {
    char digits[BC_NUMBER_ROOM];
    append_bytes(page, "-", value < 0);
    append_bytes(page, digits, bc_write_integer(digits, value < 0 ? -value : value) - digits);
}

static void append_escaped(bc_page *page, const char *text, int64_t limit) {
    int64_t length = 0;
    while (length < limit && text[length] != '\0') {
        length++;
    }
    const int is_cut = text[length] != '\0' && text[length] != '\n';
    while (length > 0 && is_cut && (text[length] & 0xC0) == 0x80) {
        length--;
    }
    for (const char *at = text; at < text + length; at++) {
        if (strchr("&<>\"'", *at) != NULL) {
            append_markup(page, "&#");
            append_integer(page, *at);
            append_markup(page, ";");
        } else {
            append_bytes(page, (unsigned char)*at < ' ' || *at == 0x7F ? " " : at, 1);
        }
    }
    append_markup(page, is_cut ? "&hellip;" : "");
}

void basecast__put(bc_page *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; *at != '\0'; at++) {
        if (*at != '%' || *++at == '%') {
            append_bytes(page, at, 1);
        } else if (*at == 'd') {
            append_integer(page, va_arg(arguments, int));
        } else {
            int64_t limit = *at == '.' ? 0 : BC_PAGE_CAPACITY;
            for (at += *at == '.'; *at != 's'; at++) {
                limit = *at == '*' ? va_arg(arguments, int) : 10 * limit + (*at - '0');
            }
            append_escaped(page, va_arg(arguments, const char *), limit);
        }
    }
    va_end(arguments);
}

void basecast__figure_open(bc_page *page, const char *style, const char *title,
                           const char *caption) {
    page->last_figure = page->length;
    basecast__put(page, "<figure class='%s'><figcaption><b>" BC_NAME "</b> %s</figcaption>", style,
                  title, caption);
}

int64_t basecast__section_open(bc_page *page, const char *heading) {
    const int64_t start = page->length;
    basecast__put(page, "<h2>%s</h2><section>", heading);
    return start;
}

void basecast__section_close(bc_page *page, int64_t start) {
    append_markup(page, "</section>\n");
    page->length = page->last_figure > start ? page->length : start;
}

/* The colours are from the palette of Okabe and Ito, which the colour-blind can tell apart. A chart
 * stretches to any width; its labels are HTML and its strokes do not scale, so both keep their
 * size. What has the class `optional` gives way where a figure is narrow. */
static const char page_style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1c2430;background:#fff;max-width:1040px;"
    "margin:24px auto;padding:0 16px;overflow-wrap:anywhere;print-color-adjust:exact;"
    "-webkit-print-color-adjust:exact}"
    "h1{font-size:24px;margin:0}header p{margin:2px 0 16px}"
    "h2{font-size:19px;margin:30px 0 0;padding-top:12px;border-top:1px solid #d8dde4;"
    "break-after:avoid}"
    "header p,footer,figcaption,.card span,small,.plot,th{color:#566170}"
    "footer{margin:28px 0 0;font-size:13px}ul{padding-left:20px;margin:14px 0}"
    "section{display:flex;flex-wrap:wrap;gap:24px 28px;margin-top:16px}"
    "figure{margin:0;min-width:0;flex:1 1 100%;container-type:inline-size}"
    "figure,.card,.lead{break-inside:avoid}"
    "figcaption{margin-bottom:6px;font-size:14px}"
    "figcaption b{color:#1c2430;margin-right:4px;font-size:15px}"
    ".how{flex:1 1 100%;margin:-14px 0 -10px}.name{overflow-wrap:anywhere}"
    ".mention{margin-bottom:-24px;break-after:avoid}"
    ".half{flex:1 1 420px}.third{flex:1 1 220px;max-width:340px}"
    ".card,.lead{padding:10px 14px;background:#f4f6f9;border-left:4px solid var(--c)}"
    ".lead{margin:10px 0}.lead b{display:block;font-size:19px}"
    ".cards{gap:10px}.card{flex:1 1 150px;box-sizing:border-box}.card>*{display:block}"
    ".card b{font-size:22px}"
    ".actual{--c:#1c2430}.best{--c:#0072b2}.pick{--c:#e69f00}.other,.inconclusive{--c:#8b96a5}"
    ".model{--c:#cc79a7}.beats{--c:#009e73}.loses,.failed{--c:#d55e00}.span{--c:#8b96a530}"
    ".plot{position:relative;height:190px;margin:14px 4px 26px;font-size:12px}"
    ".tall .plot{height:260px}.third .plot{height:140px}"
    ".plot span{position:absolute;white-space:nowrap}"
    ".y{right:100%;transform:translate(-6px,-50%)}.x{top:100%;margin-top:8px;text-align:center}"
    "svg{display:block;width:100%;height:100%;overflow:visible}td svg{height:14px}"
    "path{fill:none;stroke:var(--c);stroke-width:1.7;stroke-linejoin:round;stroke-linecap:round;"
    "vector-effect:non-scaling-stroke}"
    "path.actual{stroke-width:1.2}path.model{stroke-width:2.2}path.pick{stroke-dasharray:5 4}"
    "path.dot{stroke-width:8}"
    "path.rule{stroke:#e3e7ec;stroke-width:1}path.axis{stroke:#8b96a5;stroke-width:1}"
    "path.origin{stroke:#8b96a5;stroke-width:1;stroke-dasharray:1 4}"
    "rect{fill:var(--c)}path.band{fill:var(--c);stroke:none}.band{opacity:.2}"
    ".key{margin:0;font-size:13px}.key span{display:inline-block;margin-right:14px}"
    ".key i{display:inline-block;width:18px;margin-right:5px;vertical-align:middle;"
    "border-top:3px solid var(--c)}.key .pick{border-top-style:dashed}"
    ".key .band{border-top-width:12px}.key .inner{opacity:.36}"
    "table{border-collapse:collapse;width:100%;font-size:14px;font-variant-numeric:tabular-nums}"
    "td,th{padding:2px 0 2px 10px;text-align:right;white-space:nowrap}"
    "th{font-weight:400;border-bottom:1px solid #d8dde4;white-space:normal;overflow-wrap:normal;"
    "vertical-align:bottom}"
    "tr>:first-child{padding-left:0;text-align:left;white-space:normal}.bar{width:26%}"
    "@container (max-width:460px){.optional{display:none}.bar{width:15%}table{font-size:13px}}"
    "@container (max-width:700px){.extra{display:none}}"
    "@container (min-width:701px){.bar{width:40%}}"
    "@media print{body{margin:0;padding:0;zoom:.78;max-width:none}}";

void basecast__page_open(bc_page *page, const char *title) {
    basecast__put(page,
                  "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>"
                  "<meta http-equiv='Content-Security-Policy' "
                  "content=\"default-src 'none';style-src 'unsafe-inline'\">"
                  "<meta name='viewport' content='width=device-width,initial-scale=1'>"
                  "<title>%.300s</title>\n<style>",
                  title);
    append_markup(page, page_style);
    append_markup(page, "</style></head>\n<body>");
}
