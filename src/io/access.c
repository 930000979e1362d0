/* With an access list, a file's group bits are the list's mask and not the group's rights. So the
 * bits alone would open it to the whole group. */
#include "io/access.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum listing { UNLISTED, COPIED, LOST } listing;

#ifdef __linux__
#include <linux/limits.h>
#include <sys/xattr.h>

static bool is_access_list(const char *name)
{
    return strncmp(name, "system.", 7) == 0;
}

/* A list names the file's group, so it is true only of a file with the same one. */
static listing copy_attributes(int descriptor, const char *path, bool same_group)
{
    /* The folder's default list has been applied to the new file, but never was to the old. */
    if (fremovexattr(descriptor, "system.posix_acl_access") != 0 && errno != ENODATA &&
        errno != ENOTSUP)
        return LOST;
    char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
    if (!names)
        return LOST;
    char *value = names + XATTR_LIST_MAX;
    const ssize_t length = listxattr(path, names, XATTR_LIST_MAX);
    listing result = length < 0 && errno != ENOTSUP ? LOST : UNLISTED;
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        const char *name = names + at;
        const bool list = is_access_list(name);
        const bool wanted =
            list ? same_group
                 : strncmp(name, "user.", 5) == 0 || strcmp(name, "security.selinux") == 0;
        const ssize_t size = wanted ? getxattr(path, name, value, XATTR_SIZE_MAX) : -1;
        const bool copied = size >= 0 && fsetxattr(descriptor, name, value, (size_t)size, 0) == 0;
        if (list && result != LOST)
            result = copied ? COPIED : LOST;
    }
    free(names);
    return result;
}
#else
static listing copy_attributes(int descriptor, const char *path, bool same_group)
{
    (void)descriptor, (void)path, (void)same_group;
    return UNLISTED;
}
#endif

void io_inherit_access(int descriptor, const char *path, const struct stat *old)
{
    /* Only root can give a file away, and others can give it only to a group of their own. */
    const bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    const listing list = copy_attributes(descriptor, path, same_group);
    const mode_t owner = old->st_mode & S_IRWXU, everyone = old->st_mode >> 3 & old->st_mode & 7;
    fchmod(descriptor, list == LOST ? owner
                       : same_group ? old->st_mode & 0777
                                    : owner | everyone << 3 | everyone);
}
