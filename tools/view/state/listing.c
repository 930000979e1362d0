/* Paths and folder listings for the file dialogs, which Dear ImGui lacks. */
#include "state/listing.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static size_t without(const char *name, size_t length, const char *suffix)
{
    const size_t cut = strlen(suffix);
    return length > cut && strncasecmp(name + length - cut, suffix, cut) == 0 ? length - cut
                                                                              : length;
}

path_parts path_split(const char *name)
{
    const size_t end = without(name, without(name, strlen(name), ".gz"), ".fz");
    size_t dot = 0;
    for (size_t i = 0; i < end; i++)
        dot = name[i] == '.' ? i : dot;
    const size_t stem = dot > 0 ? without(name, dot, ".ome") : end;
    path_parts parts = {.stem = (int)stem};
    snprintf(parts.ending, sizeof parts.ending, "%.*s", (int)(end - stem), name + stem);
    return parts;
}

void path_expand_home(char *path, size_t capacity)
{
    const char *home = getenv("HOME");
    if (!home || strncmp(path, "~/", 2) != 0 || strlen(home) + strlen(path) > capacity)
        return;
    const size_t length = strlen(home);
    memmove(path + length, path + 1, strlen(path));
    memcpy(path, home, length);
}

void path_join(char *path, size_t capacity, const char *folder, const char *typed)
{
    if ((size_t)snprintf(path, capacity, "%s%s", typed[0] == '/' ? "" : folder, typed) >= capacity)
        path[0] = '\0';
}

bool path_choose(char *path, size_t capacity, const char *name)
{
    size_t kept = (size_t)(path_name(path) - path);
    if (strcmp(name, "../") == 0 && kept > 0) {
        size_t start = kept - 1;
        while (start > 0 && path[start - 1] != '/')
            start--;
        /* Going up drops the last folder, unless that is only dots, which name none. */
        if (kept == 1 || strspn(path + start, ".") < kept - 1 - start) {
            kept = kept == 1 ? 1 : start;
            name = "";
        }
    }
    if (kept + strlen(name) >= capacity)
        return false;
    memcpy(path + kept, name, strlen(name) + 1);
    return true;
}

static int compare_names(const void *a, const void *b)
{
    const char *x = *(char *const *)a, *y = *(char *const *)b;
    const int folders_first = (strchr(y, '/') != NULL) - (strchr(x, '/') != NULL);
    const int order = folders_first ? folders_first : strcasecmp(x, y);
    return order ? order : strcmp(x, y);
}

static bool add_name(view_listing *listing, const char *name, bool is_folder)
{
    enum { GROWTH = 256 };
    if (listing->count % GROWTH == 0) {
        char **names = realloc(listing->names, (listing->count + GROWTH) * sizeof *names);
        if (!names)
            return false;
        listing->names = names;
    }
    const size_t size = strlen(name) + 2;
    char *copy = malloc(size);
    if (!copy)
        return false;
    snprintf(copy, size, "%s%s", name, is_folder ? "/" : "");
    listing->names[listing->count++] = copy;
    return true;
}

static void read_names(view_listing *listing)
{
    listing->location = realpath(listing->folder[0] ? listing->folder : ".", NULL);
    DIR *folder = listing->location ? opendir(listing->location) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        struct stat status;
        if (entry->d_name[0] == '.' || fstatat(dirfd(folder), entry->d_name, &status, 0) != 0)
            continue;
        if (!add_name(listing, entry->d_name, S_ISDIR(status.st_mode)))
            break;
    }
    closedir(folder);
    if (listing->count > 0)
        qsort(listing->names, listing->count, sizeof *listing->names, compare_names);
}

void listing_update(view_listing *listing, const char *path)
{
    const size_t length = (size_t)(path_name(path) - path);
    if (listing->folder && strlen(listing->folder) == length &&
        strncmp(listing->folder, path, length) == 0)
        return;
    view_listing fresh = {.folder = strndup(path, length)};
    if (fresh.folder)
        read_names(&fresh);
    listing_free(listing);
    *listing = fresh;
}

const char *listing_neighbour(const view_listing *listing, const char *name, int direction,
                              bool (*accept)(const char *name))
{
    for (size_t i = 0; i < listing->count; i++) {
        char *const *other = &listing->names[direction < 0 ? listing->count - 1 - i : i];
        const int order = compare_names(other, &name);
        if ((direction < 0 ? order < 0 : order > 0) && accept(*other))
            return *other;
    }
    return NULL;
}

void listing_free(view_listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->names[i]);
    free(listing->names);
    free(listing->folder);
    free(listing->location);
    *listing = (view_listing){0};
}
