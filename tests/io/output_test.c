/* Output is whole or absent, and the layer's functions run on several threads at once. */
#include "io/io.h"
#include "io/output.h"
#include "support/support.h"

#include <dirent.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Counts the files in the working folder, and removes them. */
static int sweep(void)
{
    DIR *folder = opendir(".");
    int count = 0;
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        count += unlink(entry->d_name) == 0;
    if (folder)
        closedir(folder);
    return count;
}

static void assert_holds(const char *path, const char *text)
{
    char found[32] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_non_null(fgets(found, sizeof found, file));
    fclose(file);
    assert_string_equal(found, text);
}

static void the_old_file_stands_until_the_commit(void **state)
{
    (void)state;
    io_output output;
    assert_ok(io_write_file("a", "old", 3));
    assert_ok(io_output_open(&output, "a"));
    io_output_abandon(&output);
    assert_ok(io_output_open(&output, "a"));
    fputs("new", output.stream);
    fflush(output.stream);
    assert_holds("a", "old");
    assert_ok(io_output_commit(&output));
    assert_holds("a", "new");
    assert_int_equal(sweep(), 1);
}

static void links_and_permissions_survive(void **state)
{
    (void)state;
    struct stat about;
    assert_int_equal(symlink("target", "link"), 0);
    assert_ok(io_write_file("link", "old", 3));
    assert_int_equal(chmod("target", 0604), 0);
    assert_ok(io_write_file("link", "new", 3));
    assert_holds("target", "new");
    assert_int_equal(stat("target", &about), 0);
    assert_int_equal(about.st_mode & 0777, 0604);
    assert_int_equal(symlink("loop", "loop"), 0);
    assert_refused(io_write_file("loop", "x", 1), TEXFFT_ERROR_INVALID, "symbolic links");
    assert_refused(io_check_writable("."), TEXFFT_ERROR_INVALID, "is a directory");
    assert_int_equal(sweep(), 3);
}

static void an_interrupt_leaves_nothing_behind(void **state)
{
    (void)state;
    assert_ok(io_write_file("a", "old", 3));
    const pid_t child = fork();
    if (child == 0) {
        io_output output;
        io_clean_up_on_signals();
        if (io_output_open(&output, "a") == TEXFFT_OK && fputs("new", output.stream) >= 0 &&
            fflush(output.stream) == 0)
            raise(SIGTERM);
        _exit(0);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_holds("a", "old");
    assert_int_equal(sweep(), 1);
}

/* Returns its argument, a file name, if every round trip through that file was exact. */
static void *round_trips(void *name)
{
    unsigned char pixels[40][50][3];
    for (size_t i = 0; i < sizeof pixels; i++)
        ((unsigned char *)pixels)[i] = (unsigned char)(i * 7 + *(unsigned char *)name);
    const io_picture picture = {50, 40, 3, 1, IO_UINT8, IO_RGB, .data = pixels};
    bool exact = true;
    for (int round = 0; round < 10 && exact; round++) {
        io_picture back = {0};
        exact = io_picture_write(&picture, name, NULL) == TEXFFT_OK &&
                io_picture_read(&back, name, &(io_read_options){.values = IO_VALUES_UNIT}) ==
                    TEXFFT_OK &&
                io_picture_convert(&back, IO_UINT8) == TEXFFT_OK &&
                io_picture_bytes(&back) == sizeof pixels &&
                !memcmp(back.data, pixels, sizeof pixels);
        io_picture_free(&back);
    }
    return exact ? name : NULL;
}

static void threads_do_not_interfere(void **state)
{
    (void)state;
    enum { COUNT = 10 };
    char names[COUNT][8] = {"a.png",  "b.png", "c.tif", "d.tif", "e.fits",
                            "f.fits", "g.bmp", "h.tga", "i.npy", "j.ppm"};
    pthread_t threads[COUNT];
    void *results[COUNT];
    for (int i = 0; i < COUNT; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, round_trips, names[i]), 0);
    for (int i = 0; i < COUNT; i++)
        pthread_join(threads[i], &results[i]);
    for (int i = 0; i < COUNT; i++)
        assert_ptr_equal(results[i], names[i]);
    assert_true(io_file_is_array("i.npy") && !io_file_is_array("a.png"));
    assert_int_equal(sweep(), COUNT);
}

static void arrays_turn_complex_and_back(void **state)
{
    (void)state;
    static const char file[] = "P2 3 1 4 1 2 3\n";
    io_array array;
    assert_ok(io_array_decode(&array, file, strlen(file), "memory", NULL));
    assert_ok(io_array_set_complex(&array, true));
    assert_memory_equal(array.data, ((float[]){0.25f, 0, 0.5f, 0, 0.75f, 0}), 6 * sizeof(float));
    assert_ok(io_array_set_complex(&array, false));
    assert_memory_equal(array.data, ((float[]){0.25f, 0.5f, 0.75f}), 3 * sizeof(float));
    io_array_free(&array);
    assert_refused(io_array_decode(&array, file, 11, "memory", NULL), TEXFFT_ERROR_INVALID,
                   "memory: the Netpbm file is truncated");
    assert_null(array.data);
}

int main(void)
{
    char folder[] = "/tmp/texfft-output-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_old_file_stands_until_the_commit),
        cmocka_unit_test(links_and_permissions_survive),
        cmocka_unit_test(an_interrupt_leaves_nothing_behind),
        cmocka_unit_test(threads_do_not_interfere),
        cmocka_unit_test(arrays_turn_complex_and_back),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    sweep();
    rmdir(folder);
    return failed;
}
