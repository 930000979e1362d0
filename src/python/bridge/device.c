/* A thread for each device. An OpenGL context is current on one thread, and moving it costs more
 * than a small transform. With a thread of its own it never moves, and the caller's thread keeps
 * whatever context it has, such as a viewer's. */
#include "python/bridge/device.h"

#include "base/error.h"
#include "base/system.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Waking a thread takes tens of microseconds, so each side first polls for about as long as the
 * transform of a megapixel, or the Python between two of them, takes. A poll that fails may have
 * kept the other side from its core, so that side then sleeps at once for some turns. */
static const double POLL_SECONDS = 1e-3;
enum { TURNS_WITHOUT_POLLING = 15 };

typedef enum turn { CALLER, DEVICE } turn;

struct python_device {
    tf_thread thread;
    tf_mutex callers; /* Held for a whole job. */
    tf_mutex lock;
    tf_condition turn_passed;
    int polls_to_skip[2]; /* By each side. */
    _Atomic turn turn;    /* Whose it is to use the fields below. */

    texfft_context *context;
    python_job *job; /* Null ends the thread. */
    void *arguments;
    texfft_status status;
    const char *error; /* The device's thread's own message. */
};

static void pass_turn(python_device *device, turn next)
{
    atomic_store(&device->turn, next);
    tf_lock(&device->lock);
    tf_wake_all(&device->turn_passed);
    tf_unlock(&device->lock);
}

static bool poll_turn(python_device *device, turn mine)
{
    if (device->polls_to_skip[mine]-- > 0)
        return false;
    bool arrived = false;
    for (const double end = tf_seconds() + POLL_SECONDS; !arrived && tf_seconds() < end;)
        arrived = atomic_load(&device->turn) == mine;
    device->polls_to_skip[mine] = arrived ? 0 : TURNS_WITHOUT_POLLING;
    return arrived;
}

static void await_turn(python_device *device, turn mine)
{
    if (poll_turn(device, mine))
        return;
    tf_lock(&device->lock);
    while (atomic_load(&device->turn) != mine)
        tf_wait(&device->turn_passed, &device->lock);
    tf_unlock(&device->lock);
}

static void serve(void *user)
{
    python_device *device = user;
    for (await_turn(device, DEVICE); device->job; await_turn(device, DEVICE)) {
        device->status = device->job(device->context, device->arguments);
        device->error = texfft_last_error();
        pass_turn(device, CALLER);
    }
    texfft_context_destroy(device->context);
}

texfft_status python_run(python_device *device, python_job *job, void *arguments)
{
    tf_lock(&device->callers);
    device->job = job;
    device->arguments = arguments;
    pass_turn(device, DEVICE);
    await_turn(device, CALLER);
    const texfft_status status = device->status;
    if (status != TEXFFT_OK)
        tf_set_error("%s", device->error);
    tf_unlock(&device->callers);
    return status;
}

typedef struct opening {
    texfft_context **context;
    int index;
} opening;

static texfft_status open_context(texfft_context *none, void *arguments)
{
    (void)none;
    const opening *call = arguments;
    const texfft_context_desc desc = {.flags = TEXFFT_CONTEXT_CACHE, .device = call->index};
    return texfft_context_create_headless(call->context, &desc);
}

texfft_status texfft_python_open(python_device **device, int index)
{
    *device = NULL;
    python_device *made = malloc(sizeof *made);
    if (!made)
        return TF_OUT_OF_MEMORY();
    *made = (python_device){
        .callers = TF_MUTEX_INIT,
        .lock = TF_MUTEX_INIT,
        .turn_passed = TF_CONDITION_INIT,
    };
    if (!tf_thread_start(&made->thread, serve, made)) {
        free(made);
        return TF_FAIL(TEXFFT_ERROR_OUT_OF_MEMORY, "no thread can be started for the device");
    }
    const texfft_status status = python_run(made, open_context, &(opening){&made->context, index});
    if (status == TEXFFT_OK)
        *device = made;
    else
        texfft_python_close(made);
    return status;
}

void texfft_python_close(python_device *device)
{
    tf_lock(&device->callers);
    device->job = NULL;
    pass_turn(device, DEVICE);
    tf_thread_join(&device->thread);
    tf_unlock(&device->callers);
    free(device);
}

const texfft_device_info *texfft_python_describe(const python_device *device)
{
    return texfft_context_device(device->context);
}
