/* Maps a regular file, and reads anything else into memory. */
#include "io/input.h"

#include "io/failure.h"
#include "io/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static texfft_status read_to_end(io_input *input, int descriptor)
{
    unsigned char *bytes = NULL;
    for (size_t capacity = 0;;) {
        if (input->size == capacity) {
            capacity = 2 * capacity + (1 << 16);
            TF_TRY(io_check_memory((double)capacity));
            bytes = realloc(bytes, capacity);
            if (!bytes)
                return TF_OUT_OF_MEMORY();
            input->bytes = bytes;
        }
        const ssize_t count = read(descriptor, bytes + input->size, capacity - input->size);
        if (count == 0)
            return TEXFFT_OK;
        if (count > 0)
            input->size += (size_t)count;
        else if (errno != EINTR)
            return io_system_failure("cannot be read", errno);
    }
}

static texfft_status load(io_input *input, int descriptor)
{
    struct stat file;
    if (fstat(descriptor, &file) != 0)
        return io_system_failure("cannot be read", errno);
    if (S_ISCHR(file.st_mode) || S_ISBLK(file.st_mode))
        return IO_REFUSE("cannot be read: it is a device");
    if (S_ISREG(file.st_mode) && file.st_size > 0) {
        void *bytes = mmap(NULL, (size_t)file.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        if (bytes != MAP_FAILED) {
            *input = (io_input){bytes, (size_t)file.st_size, true, descriptor};
            return TEXFFT_OK;
        }
        TF_TRY(io_check_memory((double)file.st_size));
    }
    return read_to_end(input, descriptor);
}

texfft_status io_input_open(io_input *input, const char *path)
{
    *input = (io_input){0};
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return io_system_failure("cannot be read", errno);
    const texfft_status status = load(input, descriptor);
    if (!input->mapped)
        close(descriptor);
    if (status != TEXFFT_OK)
        io_input_close(input);
    return status;
}

texfft_status io_input_duplicate(io_input *copy, const io_input *input)
{
    *copy = (io_input){0};
    if (!input->mapped) {
        unsigned char *bytes = io_allocate(input->size);
        if (!bytes)
            return TEXFFT_ERROR_OUT_OF_MEMORY;
        *copy = (io_input){.bytes = memcpy(bytes, input->bytes, input->size), .size = input->size};
        return TEXFFT_OK;
    }
    const int descriptor = fcntl(input->descriptor, F_DUPFD_CLOEXEC, 0);
    void *bytes = mmap(NULL, input->size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes != MAP_FAILED) {
        *copy = (io_input){bytes, input->size, true, descriptor};
        return TEXFFT_OK;
    }
    const int error = errno;
    if (descriptor >= 0)
        close(descriptor);
    return io_system_failure("cannot be read", error);
}

bool io_input_copy(const io_input *input, void *to, size_t offset, size_t count)
{
    if (!input->mapped && count > 0)
        memcpy(to, input->bytes + offset, count);
    for (size_t done = 0; input->mapped && done < count;) {
        const ssize_t part =
            pread(input->descriptor, (char *)to + done, count - done, (off_t)(offset + done));
        if (part > 0)
            done += (size_t)part;
        else if (part == 0 || errno != EINTR)
            return false;
    }
    return true;
}

void io_input_release(const io_input *input)
{
    if (input->mapped)
        madvise((void *)input->bytes, input->size, MADV_DONTNEED);
}

void io_release_now_and_then(const io_input *input, size_t row, size_t samples)
{
    enum { SAMPLES_BETWEEN_RELEASES = 1 << 18 };
    if (row % (SAMPLES_BETWEEN_RELEASES / (samples + 1) + 1) == 0)
        io_input_release(input);
}

void io_input_close(io_input *input)
{
    if (input->mapped) {
        munmap((void *)input->bytes, input->size);
        close(input->descriptor);
    } else {
        free((void *)input->bytes);
    }
    *input = (io_input){0};
}
