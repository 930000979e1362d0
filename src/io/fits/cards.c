/* Reads and edits header cards, with CFITSIO's functions for one card. */
#include "io/fits/cards.h"

#include "io/order.h"

#include <fitsio.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static unsigned char *find_card(const io_blob *cards, const char *key)
{
    char padded[FLEN_KEYWORD];
    snprintf(padded, sizeof padded, "%-8s=", key);
    for (size_t at = 0; at + IO_CARD_BYTES <= cards->size; at += IO_CARD_BYTES)
        if (memcmp(cards->bytes + at, padded, strlen(padded)) == 0)
            return cards->bytes + at;
    return NULL;
}

static bool split_card(const unsigned char *bytes, char *value, char *comment)
{
    char card[FLEN_CARD] = "";
    if (!bytes)
        return false;
    memcpy(card, bytes, IO_CARD_BYTES);
    return fits_parse_value(card, value, comment, &(int){0}) == 0 && value[0];
}

double io_card_number(const io_blob *cards, const char *key, double fallback)
{
    char value[FLEN_CARD], comment[FLEN_CARD], *end = NULL;
    if (!split_card(find_card(cards, key), value, comment))
        return fallback;
    if (strchr(value, 'D')) /* Fortran's exponent. */
        *strchr(value, 'D') = 'E';
    const double number = strtod(value, &end);
    return end > value && isfinite(number) ? number : fallback;
}

bool io_card_text(const io_blob *cards, const char *key, char *text)
{
    char value[FLEN_CARD], comment[FLEN_CARD];
    text[0] = '\0';
    if (!split_card(find_card(cards, key), value, comment))
        return false;
    const char *start = value + (value[0] == '\'');
    size_t length = strcspn(start, "'");
    while (length > 0 && start[length - 1] == ' ')
        length--;
    snprintf(text, IO_CARD_BYTES, "%.*s", (int)length, start);
    return length > 0;
}

texfft_status io_card_add(io_blob *cards, const char *format, ...)
{
    char text[FLEN_CARD], card[FLEN_CARD];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    snprintf(card, sizeof card, "%-80s", text);
    return io_blob_append(cards, card, IO_CARD_BYTES);
}

/* In a list, # stands for any digits. */
static bool is_listed(const unsigned char *card, const char *const *keys)
{
    char key[9] = "";
    memcpy(key, card, 8);
    const size_t length = strcspn(key, " "), letters = strcspn(key, " 0123456789");
    if (letters < length && letters + strspn(key + letters, "0123456789") == length)
        memcpy(key + letters, "#", 2);
    else
        key[length] = '\0';
    while (*keys && strcmp(*keys, key) != 0)
        keys++;
    return *keys;
}

texfft_status io_fits_keep_cards(io_blob *cards, const io_blob *header, bool compressed)
{
    /* The range of the data is that of the source. */
    static const char *const structure[] = {"SIMPLE", "XTENSION", "BITPIX",  "NAXIS",   "NAXIS#",
                                            "EXTEND", "PCOUNT",   "GCOUNT",  "GROUPS",  "BSCALE",
                                            "BZERO",  "BLANK",    "DATAMIN", "DATAMAX", NULL};
    static const char *const table[] = {
        "TFIELDS",  "TTYPE#",   "TFORM#",   "TUNIT#",  "TSCAL#",   "TZERO#",  "TNULL#",  "THEAP",
        "ZIMAGE",   "ZCMPTYPE", "ZBITPIX",  "ZNAXIS",  "ZNAXIS#",  "ZTILE#",  "ZNAME#",  "ZVAL#",
        "ZMASKCMP", "ZSIMPLE",  "ZTENSION", "ZEXTEND", "ZBLOCKED", "ZPCOUNT", "ZGCOUNT", "ZHECKSUM",
        "ZDATASUM", "ZQUANTIZ", "ZDITHER#", "ZSCALE",  "ZZERO",    "ZBLANK",  NULL};
    size_t used = 0; /* Blank cards at the end are only room to grow. */
    for (const unsigned char *card = header->bytes;
         card + IO_CARD_BYTES <= header->bytes + header->size && memcmp(card, "END     ", 8) != 0;
         card += IO_CARD_BYTES) {
        if (is_listed(card, structure) || (compressed && is_listed(card, table)))
            continue;
        TF_TRY(io_blob_append(cards, card, IO_CARD_BYTES));
        if (card[0] != ' ' || memcmp(card, card + 1, IO_CARD_BYTES - 1) != 0)
            used = cards->size;
    }
    cards->size = used;
    return TEXFFT_OK;
}

typedef struct keyword {
    char text[FLEN_KEYWORD];
} keyword;

static keyword indexed(const char *root, int axis, const char *system)
{
    keyword key;
    snprintf(key.text, sizeof key.text, "%s%d%s", root, axis, system);
    return key;
}

/* Beyond the second axis, by its type. Zero if the header gives none. */
static char name_of_axis(const io_blob *cards, int axis)
{
    static const char *const times[] = {"TIME", "UTC", "TAI", "TT", "TDB", "MJD", "JD"};
    if (axis <= 2)
        return "XY"[axis - 1];
    char type[FLEN_CARD];
    if (!io_card_text(cards, indexed("CTYPE", axis, "").text, type))
        return '\0';
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        if (strncmp(type, times[i], strlen(times[i])) == 0)
            return 'T';
    if (strcmp(type, "RGB") == 0)
        return 'S';
    return strcmp(type, "STOKES") == 0 ? 'C' : 'Z';
}

static void name_axes(io_axes *axes, const io_blob *cards)
{
    const int rank = axes->shape.rank;
    memset(axes->names, 0, sizeof axes->names);
    for (int axis = 1; axis <= rank; axis++) {
        const size_t length = axes->shape.size[rank - axis];
        char name = name_of_axis(cards, axis);
        if (!name || memchr(axes->names, name, (size_t)rank) || (name == 'S' && length != 3)) {
            name = '?';
            axes->guessed = axes->guessed || length > 1;
        }
        axes->names[rank - axis] = name;
    }
    if (rank == 3 && axes->guessed && axes->shape.size[0] == 3) /* Astrophotographers' colour. */
        axes->names[0] = 'C';
}

static bool take_layout(io_axes *axes, const io_blob *cards)
{
    char names[FLEN_CARD];
    bool good = io_card_text(cards, IO_LAYOUT_KEY, names) &&
                (int)strlen(names) == axes->shape.rank && strchr(names, 'Y') && strchr(names, 'X');
    for (const char *at = names; good && *at; at++)
        good = *at == '?' || (strchr("TZCYXS", *at) && !strchr(at + 1, *at));
    if (good)
        memcpy(axes->names, names, (size_t)axes->shape.rank + 1);
    return good;
}

/* The length of one step along an axis, whichever way the header gives it. */
static double step_along(const io_blob *cards, int axis)
{
    double squares = 0;
    const bool matrix = find_card(cards, "CD1_1") || find_card(cards, "CD1_2");
    for (int world = axis < 3 ? 1 : axis; world <= (axis < 3 ? 2 : axis); world++) {
        keyword key;
        snprintf(key.text, sizeof key.text, "%s%d_%d", matrix ? "CD" : "PC", world, axis);
        const double unit = matrix ? 1 : io_card_number(cards, indexed("CDELT", world, "").text, 0);
        squares += pow(unit * io_card_number(cards, key.text, !matrix && world == axis), 2);
    }
    return sqrt(squares);
}

void io_fits_describe(io_metadata *metadata)
{
    const io_blob *cards = &metadata->blocks[IO_FITS_CARDS];
    if (!take_layout(&metadata->axes, cards))
        name_axes(&metadata->axes, cards);
    char unit[FLEN_CARD], other[FLEN_CARD], type[FLEN_CARD];
    io_card_text(cards, "CUNIT1", unit);
    io_card_text(cards, "CUNIT2", other);
    io_card_text(cards, "CTYPE1", type);
    io_spacing spacing = {.x = step_along(cards, 1), .y = step_along(cards, 2)};
    if (!(spacing.x > 0 && spacing.y > 0) || strcmp(unit, other) != 0)
        return;
    /* A projection of the sky, such as RA---TAN, is in degrees unless it says otherwise. */
    snprintf(spacing.unit, sizeof spacing.unit, "%.15s",
             !unit[0] && strlen(type) >= 8 && type[4] == '-' ? "deg" : unit);
    if (io_card_text(cards, "CUNIT3", other) && strcmp(other, spacing.unit) == 0)
        spacing.z = step_along(cards, 3);
    metadata->spacing = spacing;
}

/* A keyword that is absent has the value 0, and is added only if `wanted`. */
static texfft_status add_to_card(io_blob *cards, const char *key, double amount, bool wanted)
{
    unsigned char *old = find_card(cards, key);
    if (!old && !wanted)
        return TEXFFT_OK;
    char value[FLEN_CARD], comment[FLEN_CARD] = "";
    split_card(old, value, comment);
    const size_t place = old ? (size_t)(old - cards->bytes) : 0;
    snprintf(value, sizeof value, "%#.15G", io_card_number(cards, key, 0) + amount);
    TF_TRY(io_card_add(cards, "%-8s= %20s%s%s", key, value, comment[0] ? " / " : "", comment));
    if (old) {
        cards->size -= IO_CARD_BYTES;
        memcpy(cards->bytes + place, cards->bytes + cards->size, IO_CARD_BYTES);
    }
    return TEXFFT_OK;
}

static texfft_status move_axis(io_blob *cards, int axis, double amount)
{
    /* Besides the primary system there may be one for each letter. */
    for (const char *letter = " ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *letter; letter++) {
        const char system[] = {*letter, '\0'};
        TF_TRY(add_to_card(cards, indexed("CRPIX", axis, system).text, amount,
                           find_card(cards, indexed("CTYPE", axis, system).text) &&
                               find_card(cards, indexed("CRVAL", axis, system).text)));
    }
    /* IRAF's offset from the detector's pixels, and the Digitized Sky Survey's from the plate's. */
    TF_TRY(add_to_card(cards, indexed("LTV", axis, "").text, amount, false));
    return add_to_card(cards, indexed("CNPIX", axis, "").text, -amount, false);
}

texfft_status io_fits_move(io_metadata *metadata, double dz, double dy, double dx)
{
    const io_axes *axes = &metadata->axes;
    const char *slices =
        strchr(axes->names, 'Z') ? strchr(axes->names, 'Z') : strrchr(axes->names, '?');
    for (int i = 0; i < axes->shape.rank; i++) {
        const char *name = &axes->names[i];
        const double amount = *name == 'X' ? dx : *name == 'Y' ? dy : name == slices ? dz : 0;
        if (amount != 0)
            TF_TRY(move_axis(&metadata->blocks[IO_FITS_CARDS], axes->shape.rank - i, amount));
    }
    return TEXFFT_OK;
}
