/* Reads and writes the disk cache's records. */
#include "gl/cache.h"

#include "gl/hash.h"
#include "math/integer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_BYTES = 4096, LARGEST_RECORD = 64 << 20, LARGEST_CACHE = 256 << 20 };

/* A record's name is 16 hexadecimal digits and this. No other file is ever deleted. */
#define SUFFIX ".texfft"

struct tf_cache {
    tf_text directory;
    tf_text identity; /* The library's version and the driver, which lead every key. */
};

tf_record_header tf_record_describe(tf_bytes key, tf_bytes value)
{
    return (tf_record_header){
        .magic = "texfft1",
        .key_bytes = key.count,
        .value_bytes = value.count,
        .checksum = tf_hash(tf_hash(TF_HASH_START, key.data, key.count), value.data, value.count),
    };
}

bool tf_record_parse(tf_bytes record, tf_bytes *key, tf_bytes *value)
{
    tf_record_header header;
    if (record.count < sizeof header)
        return false;
    memcpy(&header, record.data, sizeof header);
    const char *body = (const char *)record.data + sizeof header;
    const size_t body_bytes = record.count - sizeof header;
    if (header.key_bytes > body_bytes)
        return false;
    *key = (tf_bytes){body, (size_t)header.key_bytes};
    *value = (tf_bytes){body + key->count, body_bytes - key->count};
    const tf_record_header expected = tf_record_describe(*key, *value);
    return memcmp(&header, &expected, sizeof header) == 0;
}

texfft_status tf_cache_create(tf_cache **cache, const char *directory,
                              const texfft_device_info *device)
{
    *cache = NULL;
    tf_cache *made = calloc(1, sizeof *made);
    if (!made)
        return TF_OUT_OF_MEMORY();
    if (!directory && !tf_user_cache_folder(&made->directory)) {
        tf_cache_destroy(made);
        return TEXFFT_OK;
    }
    tf_text_add(&made->directory, directory ? directory : "/texfft");
    tf_text_printf(&made->identity, "texfft %s\n%s\n%s\n%s\n", TEXFFT_VERSION, device->vendor,
                   device->renderer, device->version);
    if (made->directory.failed || made->identity.failed) {
        tf_cache_destroy(made);
        return TF_OUT_OF_MEMORY();
    }
    *cache = made;
    return TEXFFT_OK;
}

void tf_cache_destroy(tf_cache *cache)
{
    if (!cache)
        return;
    tf_text_free(&cache->directory);
    tf_text_free(&cache->identity);
    free(cache);
}

/* Where a record lives, and its full key. Free `key` whatever the result. */
static bool locate(const tf_cache *cache, tf_bytes own_key, tf_text *key, char path[PATH_BYTES])
{
    tf_text_add(key, cache->identity.data);
    tf_text_append(key, own_key.data, own_key.count);
    return !key->failed &&
           snprintf(path, PATH_BYTES, "%s/%016" PRIx64 SUFFIX, cache->directory.data,
                    tf_hash(TF_HASH_START, key->data, key->length)) < PATH_BYTES;
}

void *tf_cache_load(const tf_cache *cache, tf_bytes key, size_t *bytes)
{
    if (!cache)
        return NULL;
    tf_text wanted = {0};
    char path[PATH_BYTES];
    size_t record_bytes = 0;
    void *record = locate(cache, key, &wanted, path)
                       ? tf_file_read(path, LARGEST_RECORD, &record_bytes)
                       : NULL;
    tf_bytes found;
    tf_bytes value;
    if (record && tf_record_parse((tf_bytes){record, record_bytes}, &found, &value) &&
        found.count == wanted.length && memcmp(found.data, wanted.data, found.count) == 0) {
        memmove(record, value.data, value.count);
        *bytes = value.count;
    } else {
        free(record);
        record = NULL;
    }
    tf_text_free(&wanted);
    return record;
}

static void write_record(const char *path, tf_bytes key, tf_bytes value)
{
    const tf_record_header header = tf_record_describe(key, value);
    const tf_bytes pieces[] = {{&header, sizeof header}, key, value};
    tf_file_replace(path, pieces, TF_COUNT(pieces));
}

/* Also true of a temporary file that a killed writer left. */
static bool is_record_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == 16 &&
           strncmp(name + 16, SUFFIX, strlen(SUFFIX)) == 0;
}

typedef struct census {
    uint64_t bytes;
    char oldest[64];
    int64_t oldest_time;
} census;

static void count_record(void *user, tf_file_facts file)
{
    census *records = user;
    if (!is_record_name(file.name) || strlen(file.name) >= sizeof records->oldest)
        return;
    records->bytes += file.bytes;
    if (!*records->oldest || file.written < records->oldest_time) {
        memcpy(records->oldest, file.name, strlen(file.name) + 1);
        records->oldest_time = file.written;
    }
}

/* Deletes the oldest record if all of them take more than `limit` bytes. */
static bool evict_one(const char *folder, size_t limit)
{
    census records = {0};
    tf_folder_visit(folder, count_record, &records);
    char path[PATH_BYTES];
    return records.bytes > limit &&
           snprintf(path, sizeof path, "%s/%s", folder, records.oldest) < PATH_BYTES &&
           tf_file_delete(path);
}

void tf_cache_trim(const tf_cache *cache, size_t limit)
{
    while (evict_one(cache->directory.data, limit))
        continue;
}

void tf_cache_store(const tf_cache *cache, tf_bytes key, tf_bytes value)
{
    if (!cache)
        return;
    tf_text full = {0};
    char path[PATH_BYTES];
    if (locate(cache, key, &full, path))
        write_record(path, (tf_bytes){full.data, full.length}, value);
    tf_text_free(&full);
    /* Reading the whole folder is slow, so about one store in 17 does it. */
    if (tf_hash(TF_HASH_START, key.data, key.count) % 17 == 0)
        tf_cache_trim(cache, LARGEST_CACHE);
}
