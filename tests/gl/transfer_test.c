/* Uploads, downloads and readbacks: staged, mapped, and from pinned memory. */
#include "gl/storage.h"
#include "gl/transfer.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static const texfft_context_desc modern = {0};
static const texfft_context_desc old = {.flags = TEXFFT_CONTEXT_NO_EXTENSIONS,
                                        .limits.gl_version = 33};

typedef struct trip {
    const texfft_context_desc *desc;
    size_t reserved, row_bytes, rows, gap;
    bool pinned;
} trip;

enum { OFFSET = 12 };

static void expect_packed(const trip *t, GLuint buffer, const char *source)
{
    char *packed = support_allocate(t->rows, t->row_bytes);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferSubData(GL_COPY_READ_BUFFER, OFFSET, (GLsizeiptr)(t->rows * t->row_bytes), packed);
    for (size_t row = 0; row < t->rows; row++)
        assert_true(memcmp(packed + row * t->row_bytes, source + row * (t->row_bytes + t->gap),
                           t->row_bytes) == 0);
    free(packed);
}

static void make_trip(trip t)
{
    texfft_context *context = support_attach(t.desc);
    tf_device *device = tf_context_device(context);
    const size_t bytes = t.rows * t.row_bytes;
    const size_t span = t.rows * (t.row_bytes + t.gap);
    char *wanted = support_allocate(span, 1);
    for (size_t i = 0; i < span; i++)
        wanted[i] = (char)(i % (t.row_bytes + t.gap) < t.row_bytes ? 1 + i % 113 : 0);
    void *memory = NULL;
    if (t.pinned)
        assert_ok(texfft_host_alloc(context, &memory, span + 5));
    else
        memory = support_allocate(span + 5, 1);
    char *array = (char *)memory + 5;
    tf_region region = tf_region_of(array, t.row_bytes);
    tf_region_repeat(&region, t.rows, t.row_bytes + t.gap);

    GLuint buffer = 0;
    assert_ok(tf_buffer_create(device, OFFSET + bytes, NULL, &buffer));
    assert_ok(tf_transfer_reserve(device, t.reserved));
    memcpy(array, wanted, span);
    assert_ok(tf_upload(device, buffer, OFFSET, region));
    memset(array, 0, span);
    expect_packed(&t, buffer, wanted);
    assert_ok(tf_download(device, buffer, OFFSET, region));
    assert_true(memcmp(array, wanted, span) == 0);

    tf_readback readback;
    assert_ok(tf_readback_create(device, bytes, &readback));
    assert_ok(tf_upload(device, buffer, 0, region));
    memset(array, 0, span);
    assert_ok(tf_readback_start(device, &readback, buffer, region));
    assert_ok(tf_readback_finish(device, &readback, true));
    assert_true(memcmp(array, wanted, span) == 0);
    tf_readback_destroy(&device->gl, &readback);

    glDeleteBuffers(1, &buffer);
    if (!t.pinned)
        free(memory);
    free(wanted);
    texfft_context_destroy(context);
    assert_int_equal(glGetError(), GL_NO_ERROR);
}

static void data_laps_the_ring_many_times(void **state)
{
    (void)state;
    for (size_t rows = 1; rows <= 21; rows += 4) {
        make_trip((trip){&modern, 64, 64, rows, 0, false});
        make_trip((trip){&modern, 64, 37, rows, 3, false});
    }
}

static void large_arrays_take_threads(void **state)
{
    (void)state;
    make_trip((trip){&modern, 5 << 20, 5003, 1100, 8, false});
    make_trip((trip){&old, 5 << 20, 5003, 300, 0, false});
}

static void old_drivers_map_the_buffer(void **state)
{
    (void)state;
    make_trip((trip){&old, 64, 37, 9, 3, false});
    make_trip((trip){&old, 64, 37, 9, 0, true});
}

static void pinned_memory_works_with_gaps_and_without(void **state)
{
    (void)state;
    make_trip((trip){&modern, 64, 1000, 9, 0, true});
    make_trip((trip){&modern, 64, 1000, 9, 4, true});
}

/* With no staging reserved, only the direct way can succeed. */
static void pinned_memory_needs_no_staging(void **state)
{
    const tf_device *device = tf_context_device(*state);
    if (!device->buffer_storage)
        skip();
    void *pinned = NULL;
    char plain[8] = "";
    GLuint buffer = 0;
    assert_ok(texfft_host_alloc(*state, &pinned, 16));
    assert_ok(tf_buffer_create(device, 8, "texfft!", &buffer));
    assert_ok(tf_download(device, buffer, 0, tf_region_of((char *)pinned + 8, 8)));
    assert_string_equal((char *)pinned + 8, "texfft!");
    assert_refused(tf_download(device, buffer, 0, tf_region_of(plain, 8)), TEXFFT_ERROR_INVALID,
                   "staging");
    texfft_host_free(*state, pinned);
    glDeleteBuffers(1, &buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_laps_the_ring_many_times),
        cmocka_unit_test(large_arrays_take_threads),
        cmocka_unit_test(old_drivers_map_the_buffer),
        cmocka_unit_test(pinned_memory_works_with_gaps_and_without),
        cmocka_unit_test(pinned_memory_needs_no_staging),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
