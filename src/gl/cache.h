/* The disk cache: one file for each record, found by its key. It only ever saves time, so any
 * failure to read or write is a miss and no error. */
#pragma once

#include "base/system.h"

typedef struct tf_cache tf_cache;

/* A record is this header, the whole key, then the value. Keeping the key, and not only its hash,
 * means that no record can be taken for another. */
typedef struct tf_record_header {
    char magic[8];
    uint64_t key_bytes, value_bytes;
    uint64_t checksum; /* Of the key and the value. */
} tf_record_header;

tf_record_header tf_record_describe(tf_bytes key, tf_bytes value);

/* Whether `record` is whole and undamaged. If so, `key` and `value` point into it. Pure. */
bool tf_record_parse(tf_bytes record, tf_bytes *key, tf_bytes *value);

/* Touches no file. A null `directory` means the user's own cache folder; where the user has none,
 * it succeeds and *cache is null. Records are private to this driver and library version. */
texfft_status tf_cache_create(tf_cache **cache, const char *directory,
                              const texfft_device_info *device);
void tf_cache_destroy(tf_cache *cache);

/* The value, which the caller frees, or null. Both functions accept a null cache. */
void *tf_cache_load(const tf_cache *cache, tf_bytes key, size_t *bytes);

/* A reader sees the old record or the new one, never a part. */
void tf_cache_store(const tf_cache *cache, tf_bytes key, tf_bytes value);

/* Deletes the oldest records until the rest fit in `limit` bytes. Storing does so now and then. */
void tf_cache_trim(const tf_cache *cache, size_t limit);
