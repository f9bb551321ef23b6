#include "csv/tidy.h"

/* Unicode's canonical compositions for the letters of European languages, Vietnamese and Japanese.
 * After each accent come pairs: a letter, and the same letter with that accent. */
static const struct {
    uint16_t accent;
    const uint_least16_t *pairs;
} compositions[] = {
    {0x0300, u"AÀEÈIÌOÒUÙaàeèiìoòuùÜǛüǜNǸnǹЕЀИЍеѐиѝÂẦâầĂẰăằÊỀêềÔỒôồƠỜơờƯỪưừYỲyỳ"},
    {0x0301, u"AÁEÉIÍOÓUÚYÝaáeéiíoóuúyýCĆcćLĹlĺNŃnńRŔrŕSŚsśZŹzźÜǗüǘGǴgǵÅǺåǻÆǼæǽØǾøǿΑΆΕΈΗΉΙΊΟΌΥΎ"
             u"ΩΏϊΐαάεέηήιίϋΰοόυύωώГЃКЌгѓкќÂẤâấĂẮăắÊẾêếÔỐôốƠỚơớƯỨưứ"},
    {0x0302, u"AÂEÊIÎOÔUÛaâeêiîoôuûCĈcĉGĜgĝHĤhĥJĴjĵSŜsŝWŴwŵYŶyŷẠẬạậẸỆẹệỌỘọộ"},
    {0x0303, u"AÃNÑOÕaãnñoõIĨiĩUŨuũÂẪâẫĂẴăẵEẼeẽÊỄêễÔỖôỗƠỠơỡƯỮưữYỸyỹ"},
    {0x0304, u"AĀaāEĒeēIĪiīOŌoōUŪuūÜǕüǖÄǞäǟȦǠȧǡÆǢæǣǪǬǫǭ"},
    {0x0306, u"AĂaăEĔeĕGĞgğIĬiĭOŎoŏUŬuŭУЎИЙийуўẠẶạặ"},
    {0x0307, u"CĊcċEĖeėGĠgġIİZŻzżAȦaȧOȮoȯ"},
    {0x0308, u"AÄEËIÏOÖUÜaäeëiïoöuüyÿYŸΙΪΥΫιϊυϋЕЁІЇеёії"},
    {0x0309, u"AẢaảÂẨâẩĂẲăẳEẺeẻÊỂêểIỈiỉOỎoỏÔỔôổƠỞơởUỦuủƯỬưửYỶyỷ"},
    {0x030A, u"AÅaåUŮuů"},
    {0x030B, u"OŐoőUŰuű"},
    {0x030C, u"CČcčDĎdďEĚeěLĽlľNŇnňRŘrřSŠsšTŤtťZŽzžAǍaǎIǏiǐOǑoǒUǓuǔÜǙüǚGǦgǧKǨkǩƷǮʒǯjǰ"},
    {0x030F, u"AȀaȁEȄeȅIȈiȉOȌoȍRȐrȑUȔuȕ"},
    {0x0311, u"AȂaȃEȆeȇIȊiȋOȎoȏRȒrȓUȖuȗ"},
    {0x031B, u"OƠoơUƯuư"},
    {0x0323, u"AẠaạEẸeẹIỊiịOỌoọƠỢơợUỤuụƯỰưựYỴyỵ"},
    {0x0326, u"SȘsșTȚtț"},
    {0x0327, u"CÇcçGĢgģKĶkķLĻlļNŅnņRŖrŗSŞsşTŢtţ"},
    {0x0328, u"AĄaąEĘeęIĮiįUŲuųOǪoǫ"},
    {0x3099, u"かがきぎくぐけげこごさざしじすずせぜそぞただちぢつづてでとどはばひびふぶへべほぼ"
             u"うゔゝゞカガキギクグケゲコゴサザシジスズセゼソゾタダチヂツヅテデトドハバヒビフブ"
             u"ヘベホボウヴワヷヰヸヱヹヲヺヽヾ"},
    {0x309A, u"はぱひぴふぷへぺほぽハパヒピフプヘペホポ"},
};

/* The character that is `letter` followed by `accent`, or 0. Korean syllables are numbered by
 * their first consonant of 19, their vowel of 21, and their last consonant of 27, if any. */
static uint32_t composed(uint32_t letter, uint32_t accent) {
    enum { CONSONANTS = 0x1100, VOWELS = 0x1161, ENDINGS = 0x11A8, SYLLABLES = 0xAC00 };
    if (letter - CONSONANTS < 19 && accent - VOWELS < 21) {
        return SYLLABLES + ((letter - CONSONANTS) * 21 + accent - VOWELS) * 28;
    }
    if (letter - SYLLABLES < 19 * 21 * 28 && (letter - SYLLABLES) % 28 == 0 &&
        accent - ENDINGS < 27) {
        return letter + 1 + accent - ENDINGS;
    }
    for (int i = 0; i < BC_COUNT(compositions); i++) {
        for (const uint_least16_t *pair = compositions[i].pairs;
             compositions[i].accent == accent && *pair != 0; pair += 2) {
            if (pair[0] == letter) {
                return pair[1];
            }
        }
    }
    return 0;
}

/* source.c has checked the UTF-8, but the text may have been cut inside its last character. */
static inline uint32_t take_character(bc_cell *text) {
    uint32_t code = (unsigned char)*text->at++;
    if (code < 0x80) {
        return code;
    }
    int rest = 1 + (code >= 0xE0) + (code >= 0xF0);
    for (code &= 0x3FU >> rest; rest > 0 && !bc_is_empty(*text); rest--) {
        code = code << 6 | (*text->at++ & 0x3F);
    }
    return code;
}

static inline char *put_character(char *to, uint32_t code) {
    if (code < 0x80) {
        *to = (char)code;
        return to + 1;
    }
    int rest = 1 + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(0xFF80U >> rest | code >> 6 * rest);
    while (rest-- > 0) {
        *to++ = (char)(0x80 | (code >> 6 * rest & 0x3F));
    }
    return to;
}

static char *drop_last(const char *start, char *end, char dropped) {
    while (end > start && end[-1] == dropped) {
        end--;
    }
    return end;
}

char *basecast__csv_tidy(bc_cell text, char *to) {
    const char *plain = text.at;
    while (plain<text.end && * plain> ' ' && *plain < 0x7F) {
        plain++;
    }
    if (plain == text.end) {
        return (char *)memmove(to, text.at, bc_cell_length(text)) + bc_cell_length(text);
    }
    char *end = to;
    char *last = to; /* where `previous` stands */
    for (uint32_t previous = BC_CELL_SEPARATOR; !bc_is_empty(text);) {
        uint32_t code = take_character(&text);
        code = code == 0xA0 || code == 0x202F ? ' ' : code;
        if (code == 0x200B || code == 0xFEFF || (code == ' ' && previous == BC_CELL_SEPARATOR)) {
            continue;
        }
        const uint32_t both = code >= 0x300 ? composed(previous, code) : 0;
        last = both != 0 ? last : code == BC_CELL_SEPARATOR ? drop_last(to, end, ' ') : end;
        previous = both != 0 ? both : code;
        end = put_character(last, previous);
    }
    return drop_last(to, end, ' ');
}

/* Also folds the full-width forms of ASCII, which East Asian keyboards type. */
static uint32_t small_letter(uint32_t code) {
    code = code >= 0xFF01 && code <= 0xFF5E ? code - 0xFEE0 : code == 0x3000 ? ' ' : code;
    const bool is_capital = (code >= 'A' && code <= 'Z') ||
                            (code >= 0xC0 && code <= 0xDE && code != 0xD7) || /* Latin-1 */
                            (code >= 0x391 && code <= 0x3AB) ||               /* Greek */
                            (code >= 0x410 && code <= 0x42F);                 /* Cyrillic */
    return is_capital ? code + 0x20 : code;
}

char *basecast__csv_loosen(char *text, const char *end) {
    char *to = text;
    for (bc_cell rest = {text, end}; !bc_is_empty(rest);) {
        const uint32_t code = small_letter(take_character(&rest));
        to = code == BC_CELL_SEPARATOR ? drop_last(text, to, '.')
             : code == ' '             ? drop_last(text, to, ' ')
                                       : to;
        to = put_character(to, code);
    }
    return drop_last(text, to, '.');
}
