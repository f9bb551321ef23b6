#include "table/wording.h"

const bc_wording *basecast__wording(const basecast_table_options *options) {
    static const bc_wording wordings[] = {
        [BASECAST_WORDING_C] = {"BASECAST_REPEATS_SUM, _MEAN or _LAST",
                                "BASECAST_ABSENT_ZERO or _MISSING", "`ids`", "no `time`",
                                "BASECAST_DATES_DMY or _MDY", "BASECAST_DATES_DMY, _MDY or _YMD",
                                "\"", "\" in `missing`", "\"none\"", "BASECAST_DATES_YMD",
                                "zero, give BASECAST_ABSENT_ZERO; if for "},
        [BASECAST_WORDING_FLAGS] = {"--repeats sum, mean or last",
                                    "--absent zero or --absent missing", "--id", "--row-order",
                                    "--dates dmy or --dates mdy", "--dates dmy, mdy or ymd",
                                    "--missing ", "", "--missing none", "--dates ymd",
                                    "zero, give --absent zero; if for "},
        [BASECAST_WORDING_KEYWORDS] = {"repeats=\"sum\", \"mean\" or \"last\"",
                                       "absent=\"zero\" or absent=\"missing\"", "id_col",
                                       "time_col=None", "dates=\"dmy\" or dates=\"mdy\"",
                                       "dates=\"dmy\", \"mdy\" or \"ymd\"", "missing=[\"", "\"]",
                                       "missing=\"none\"", "dates=\"ymd\"",
                                       "zero, give absent=\"zero\"; if for "},
    };
    return &wordings[options->wording];
}
