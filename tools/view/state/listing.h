/* The files that a half-typed path could go on to name. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Start from {0}. */
typedef struct view_listing {
    char *folder;
    char *location; /* The folder's absolute path, or null if it has none. */
    char **names;   /* Folders first, each with a slash after it. No hidden files. */
    size_t count;
} view_listing;

/* The part of a path after its last slash. */
const char *path_name(const char *path);

/* A file's name in two parts. Compression is no part of the ending, and OME's mark is: m31.fits.gz
 * ends in ".fits", and cells.ome.tif in ".ome.tif". */
typedef struct path_parts {
    int stem; /* Its length. */
    char ending[16];
} path_parts;

path_parts path_split(const char *name);

/* Replaces a leading "~/" by the home folder, if that fits. */
void path_expand_home(char *path, size_t capacity);

/* `typed` within `folder`, which is empty or ends in a slash, or alone if it is absolute. It is cut
 * to nothing if it won't fit. */
void path_join(char *path, size_t capacity, const char *folder, const char *typed);

/* Replaces the part after the last slash by `name`, where "../" goes up. False if it won't fit. */
bool path_choose(char *path, size_t capacity, const char *name);

/* Lists the folder that `path` lies in, unless it is the one listed. What cannot be read is empty.
 */
void listing_update(view_listing *listing, const char *path);

/* The nearest name before (-1) or after (1) `name` that `accept` takes, or null. */
const char *listing_neighbour(const view_listing *listing, const char *name, int direction,
                              bool (*accept)(const char *name));

/* Frees and zeroes it. */
void listing_free(view_listing *listing);
