/* Keeps whole messages above one progress line. The lock of stderr guards both. */
#include "console.h"

#include "base/system.h"
#include "common/print.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

static cli_volume current_volume = CLI_NORMAL;
static char progress_line[112]; /* As it stands on the terminal; empty when there is none. */

void cli_set_volume(cli_volume volume)
{
    current_volume = volume;
}

/* Spaces, not an escape sequence, so that the dumbest terminal understands. */
static void erase_progress(void)
{
    if (*progress_line)
        fprintf(stderr, "\r%*s\r", (int)strlen(progress_line), "");
}

__attribute__((format(printf, 4, 0))) static void
print_message(cli_volume least, FILE *stream, const char *lead, const char *format, va_list list)
{
    if (current_volume < least)
        return;
    char text[12288];
    vsnprintf(text, sizeof text, format, list);
    flockfile(stderr);
    erase_progress();
    common_print_line(stream, "%s%s", lead, text);
    fflush(stream);
    fputs(progress_line, stderr);
    funlockfile(stderr);
}

void cli_error(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_message(CLI_QUIET, stderr, "texfft: ", format, list);
    va_end(list);
}

void cli_note(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_message(CLI_NORMAL, stderr, "texfft: ", format, list);
    va_end(list);
}

void cli_detail(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_message(CLI_VERBOSE, stderr, "texfft: ", format, list);
    va_end(list);
}

void cli_result(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    print_message(CLI_QUIET, stdout, "", format, list);
    va_end(list);
}

void cli_detail_lines(const char *text)
{
    for (; text && *text; text += *text == '\n') {
        const int length = (int)strcspn(text, "\n");
        cli_detail("  %.*s", length, text);
        text += length;
    }
}

void cli_flush_warnings(const char *path, io_warnings *warnings)
{
    for (int i = 0; i < warnings->count; i++)
        cli_note("%s: warning: %s", path, warnings->sentence[i]);
    warnings->count = 0;
}

/* ---- Progress -------------------------------------------------------------------------------- */

static struct {
    size_t done, total;
    double start; /* Of the batch. */
    double begun; /* When the work on one file was first heard of, or zero. */
    double drawn;
} progress;

/* `part` of the whole took `seconds`. Empty `words` take the line away. */
static void draw_progress(double part, double seconds, const char *words)
{
    static const char bar[] = "####################";
    enum { BAR = sizeof bar - 1 };
    if (current_volume == CLI_QUIET || !isatty(STDERR_FILENO))
        return;
    erase_progress();
    *progress_line = '\0';
    char left[32] = "";
    if (part > 0)
        snprintf(left, sizeof left, ", %.0f s left", seconds * (1 - part) / part);
    if (*words)
        snprintf(progress_line, sizeof progress_line, "[%-*.*s] %.40s%s", BAR, (int)(BAR * part),
                 bar, words, left);
    fputs(progress_line, stderr);
}

void cli_progress(size_t done, size_t total, double seconds)
{
    char words[64] = "";
    if (done < total && total > 1)
        snprintf(words, sizeof words, "%zu of %zu files", done, total);
    flockfile(stderr);
    progress.done = done;
    progress.total = total;
    progress.start = tf_seconds() - seconds;
    draw_progress(*words ? (double)done / (double)total : 0, seconds, words);
    funlockfile(stderr);
}

void cli_progress_within(double part)
{
    const double patience = 0.5, interval = 0.1, now = tf_seconds();
    flockfile(stderr);
    if (progress.begun == 0)
        progress.begun = now;
    if (now > progress.begun + patience && now > progress.drawn + interval &&
        progress.done < progress.total) {
        char words[64];
        if (progress.total > 1)
            snprintf(words, sizeof words, "%zu of %zu files, and %.0f%%", progress.done,
                     progress.total, 100 * part);
        else
            snprintf(words, sizeof words, "%.0f%%", 100 * part);
        draw_progress(((double)progress.done + part) / (double)progress.total, now - progress.start,
                      words);
        progress.drawn = now;
    }
    progress.begun = part < 1 ? progress.begun : 0;
    funlockfile(stderr);
}
