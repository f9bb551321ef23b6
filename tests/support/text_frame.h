/* A frame from a few lines of text, for tests that have no CSV reader. */
#ifndef SUPPORT_TEXT_FRAME_H
#define SUPPORT_TEXT_FRAME_H

#include <basecast.h>

/* Commas part the cells, and the first line names the columns. A column of numbers and blanks holds
 * doubles, and any other holds text. It reads at most 16 columns, and 31 bytes of a cell. */
basecast_status text_frame(const char *text, const basecast_host *host, basecast_frame **frame,
                           basecast_error *error);

#endif
