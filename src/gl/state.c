/* The state guard: which groups are saved, and all of them but drawing. */
#include "gl/state.h"

#include "base/system.h"
#include "gl/state_draw.h"
#include "math/integer.h"

enum { USES_PROGRAM = TF_STATE_COMPUTE | TF_STATE_DRAW };

/* The first two are unbound on entering, so that pixel pointers mean host memory. */
static const struct {
    GLenum target, query;
} transfer_buffers[] = {
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER},
};

typedef struct setting {
    GLenum name;
    GLint plain;
} setting;

static const setting pixel_store[TF_PIXEL_STORE_VALUES] = {
    {GL_PACK_ALIGNMENT, 1},    {GL_UNPACK_ALIGNMENT, 1},   {GL_PACK_ROW_LENGTH, 0},
    {GL_UNPACK_ROW_LENGTH, 0}, {GL_PACK_IMAGE_HEIGHT, 0},  {GL_UNPACK_IMAGE_HEIGHT, 0},
    {GL_PACK_SKIP_PIXELS, 0},  {GL_UNPACK_SKIP_PIXELS, 0}, {GL_PACK_SKIP_ROWS, 0},
    {GL_UNPACK_SKIP_ROWS, 0},  {GL_PACK_SKIP_IMAGES, 0},   {GL_UNPACK_SKIP_IMAGES, 0},
    {GL_PACK_SWAP_BYTES, 0},   {GL_UNPACK_SWAP_BYTES, 0},  {GL_PACK_LSB_FIRST, 0},
    {GL_UNPACK_LSB_FIRST, 0},
};

/* The compatibility profile applies these to every upload and readback of pixels. */
static const setting pixel_transfer[TF_PIXEL_TRANSFER_VALUES] = {
    {GL_RED_SCALE, 1},   {GL_GREEN_SCALE, 1}, {GL_BLUE_SCALE, 1},
    {GL_ALPHA_SCALE, 1}, {GL_RED_BIAS, 0},    {GL_GREEN_BIAS, 0},
    {GL_BLUE_BIAS, 0},   {GL_ALPHA_BIAS, 0},  {GL_MAP_COLOR, 0},
};

/* A query that a lost context ignores gives 0. */
static GLint integer(const tf_gl *gl, GLenum name)
{
    GLint value = 0;
    gl->GetIntegerv(name, &value);
    return value;
}

static GLint indexed(const tf_gl *gl, GLenum name, GLuint index)
{
    GLint value = 0;
    gl->GetIntegeri_v(name, index, &value);
    return value;
}

static void save_storage(const tf_gl *gl, tf_state *saved)
{
    saved->storage_buffer = integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    for (GLuint i = 0; i < TF_STORAGE_BINDINGS; i++) {
        saved->storage[i].buffer = indexed(gl, GL_SHADER_STORAGE_BUFFER_BINDING, i);
        saved->storage[i].size = 0;
        if (saved->storage[i].buffer) {
            gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, i, &saved->storage[i].start);
            gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &saved->storage[i].size);
        }
    }
}

static void restore_storage(const tf_gl *gl, const tf_state *saved)
{
    for (GLuint i = 0; i < TF_STORAGE_BINDINGS; i++) {
        const GLuint buffer = (GLuint)saved->storage[i].buffer;
        if (saved->storage[i].size > 0)
            gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, i, buffer, saved->storage[i].start,
                                saved->storage[i].size);
        else
            gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer);
    }
    /* Last, since an indexed binding sets the generic one too. */
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)saved->storage_buffer);
}

static void save_textures(const tf_gl *gl, tf_state *saved)
{
    saved->active_unit = integer(gl, GL_ACTIVE_TEXTURE);
    for (GLuint i = 0; i < TF_TEXTURE_UNITS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        saved->unit[i].texture = integer(gl, GL_TEXTURE_BINDING_2D);
        saved->unit[i].array_texture = integer(gl, GL_TEXTURE_BINDING_2D_ARRAY);
        saved->unit[i].volume_texture = integer(gl, GL_TEXTURE_BINDING_3D);
        saved->unit[i].sampler = integer(gl, GL_SAMPLER_BINDING);
    }
}

static void restore_textures(const tf_gl *gl, const tf_state *saved)
{
    for (GLuint i = 0; i < TF_TEXTURE_UNITS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(GL_TEXTURE_2D, (GLuint)saved->unit[i].texture);
        gl->BindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)saved->unit[i].array_texture);
        gl->BindTexture(GL_TEXTURE_3D, (GLuint)saved->unit[i].volume_texture);
        gl->BindSampler(i, (GLuint)saved->unit[i].sampler);
    }
    gl->ActiveTexture((GLenum)saved->active_unit);
}

static void save_images(const tf_gl *gl, tf_state *saved)
{
    for (GLuint i = 0; i < TF_IMAGE_UNITS; i++) {
        saved->image[i].texture = indexed(gl, GL_IMAGE_BINDING_NAME, i);
        saved->image[i].level = indexed(gl, GL_IMAGE_BINDING_LEVEL, i);
        saved->image[i].layered = indexed(gl, GL_IMAGE_BINDING_LAYERED, i);
        saved->image[i].layer = indexed(gl, GL_IMAGE_BINDING_LAYER, i);
        saved->image[i].access = indexed(gl, GL_IMAGE_BINDING_ACCESS, i);
        saved->image[i].format = indexed(gl, GL_IMAGE_BINDING_FORMAT, i);
    }
}

static void restore_images(const tf_gl *gl, const tf_state *saved)
{
    for (GLuint i = 0; i < TF_IMAGE_UNITS; i++)
        gl->BindImageTexture(i, (GLuint)saved->image[i].texture, saved->image[i].level,
                             saved->image[i].layered != 0, saved->image[i].layer,
                             (GLenum)saved->image[i].access, (GLenum)saved->image[i].format);
}

static void save_transfer(const tf_gl *gl, const tf_driver *driver, tf_state *saved)
{
    for (size_t i = 0; i < TF_COUNT(transfer_buffers); i++)
        saved->transfer_buffer[i] = integer(gl, transfer_buffers[i].query);
    for (size_t i = 0; i < TF_COUNT(pixel_store); i++)
        saved->pixel_store[i] = integer(gl, pixel_store[i].name);
    for (size_t i = 0; driver->compatibility && i < TF_COUNT(pixel_transfer); i++)
        gl->GetFloatv(pixel_transfer[i].name, &saved->pixel_transfer[i]);
    saved->clamp_read = integer(gl, GL_CLAMP_READ_COLOR);
}

static void reset_transfer(const tf_gl *gl, const tf_driver *driver)
{
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < TF_COUNT(pixel_store); i++)
        gl->PixelStorei(pixel_store[i].name, pixel_store[i].plain);
    for (size_t i = 0; driver->compatibility && i < TF_COUNT(pixel_transfer); i++)
        gl->PixelTransferf(pixel_transfer[i].name, (GLfloat)pixel_transfer[i].plain);
    gl->ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
}

static void restore_transfer(const tf_gl *gl, const tf_driver *driver, const tf_state *saved)
{
    for (size_t i = 0; i < TF_COUNT(transfer_buffers); i++) {
        /* An inner guard may have saved a working buffer that was replaced since. */
        const GLuint buffer = (GLuint)saved->transfer_buffer[i];
        gl->BindBuffer(transfer_buffers[i].target, buffer && gl->IsBuffer(buffer) ? buffer : 0);
    }
    for (size_t i = 0; i < TF_COUNT(pixel_store); i++)
        gl->PixelStorei(pixel_store[i].name, saved->pixel_store[i]);
    for (size_t i = 0; driver->compatibility && i < TF_COUNT(pixel_transfer); i++)
        gl->PixelTransferf(pixel_transfer[i].name, saved->pixel_transfer[i]);
    gl->ClampColor(GL_CLAMP_READ_COLOR, (GLenum)saved->clamp_read);
}

/* OpenGL refuses a change of program while transform feedback records. */
static void save_program(const tf_gl *gl, const tf_driver *driver, tf_state *saved)
{
    saved->program = integer(gl, GL_CURRENT_PROGRAM);
    saved->paused_feedback = driver->feedback_pause && integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
                             !integer(gl, GL_TRANSFORM_FEEDBACK_PAUSED);
    if (saved->paused_feedback)
        gl->PauseTransformFeedback();
}

static void restore_program(const tf_gl *gl, const tf_state *saved)
{
    /* A program that the host deleted while using it is gone as soon as another is used. */
    const GLuint program = (GLuint)saved->program;
    gl->UseProgram(program && gl->IsProgram(program) ? program : 0);
    if (saved->paused_feedback)
        gl->ResumeTransformFeedback();
}

/* To see whether a texture is busy, llvmpipe walks the work lists of all its contexts, and in Mesa
 * 22.3 another thread may be freeing one. Its contexts share the same rasteriser threads, so taking
 * turns costs little. */
static tf_mutex turn = TF_MUTEX_INIT;
static TF_THREAD_LOCAL int turn_depth;

void tf_state_enter(const tf_device *device, unsigned groups, tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    const tf_driver *driver = &device->driver;
    if (driver->takes_turns && turn_depth++ == 0)
        tf_lock(&turn);
    saved->device = device;
    saved->groups = device->restores_state ? groups : 0;
    if (!driver->storage_buffers)
        saved->groups &= ~(unsigned)TF_STATE_COMPUTE;
    if (!driver->images)
        saved->groups &= ~(unsigned)TF_STATE_IMAGES;

    if (saved->groups & USES_PROGRAM)
        save_program(gl, driver, saved);
    if (saved->groups & TF_STATE_COMPUTE)
        save_storage(gl, saved);
    if (saved->groups & TF_STATE_TEXTURES)
        save_textures(gl, saved);
    if (saved->groups & TF_STATE_IMAGES)
        save_images(gl, saved);
    if (saved->groups & TF_STATE_DRAW)
        tf_draw_state_save(gl, driver, &saved->draw);
    if (saved->groups & TF_STATE_TRANSFER)
        save_transfer(gl, driver, saved);

    if (groups & TF_STATE_TEXTURES)
        gl->ActiveTexture(GL_TEXTURE0);
    if (groups & TF_STATE_DRAW)
        tf_draw_state_reset(gl, driver);
    if (groups & TF_STATE_TRANSFER)
        reset_transfer(gl, driver);
}

void tf_state_leave(const tf_state *saved)
{
    const tf_gl *gl = &saved->device->gl;
    const tf_driver *driver = &saved->device->driver;
    if (saved->groups & TF_STATE_TRANSFER)
        restore_transfer(gl, driver, saved);
    if (saved->groups & TF_STATE_DRAW)
        tf_draw_state_restore(gl, driver, &saved->draw);
    if (saved->groups & TF_STATE_IMAGES)
        restore_images(gl, saved);
    if (saved->groups & TF_STATE_TEXTURES)
        restore_textures(gl, saved);
    if (saved->groups & TF_STATE_COMPUTE)
        restore_storage(gl, saved);
    if (saved->groups & USES_PROGRAM)
        restore_program(gl, saved);
    if (driver->takes_turns && --turn_depth == 0)
        tf_unlock(&turn);
}
