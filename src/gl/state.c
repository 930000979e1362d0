/* The state guard: saves, resets and restores each group of state. */
#include "gl/state.h"

#include "base/system.h"
#include "math/integer.h"

enum { USES_PROGRAM = TF_STATE_COMPUTE | TF_STATE_DRAW };

/* The contexts in which a piece of state exists. */
typedef enum presence { EVERYWHERE, DESKTOP, COMPATIBILITY, WEB } presence;

/* A piece of state, and the value that the library's work needs. */
typedef struct setting {
    GLenum name;
    GLint plain;
    presence where;
} setting;

static bool exists(const tf_device *device, const setting *state)
{
    return state->where == EVERYWHERE || (state->where == DESKTOP && !device->info.es) ||
           (state->where == COMPATIBILITY && device->driver.compatibility) ||
           (state->where == WEB && device->web);
}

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

/* How many of the driver's indices the guard keeps. */
static GLuint kept(int drivers, GLuint room)
{
    return (GLuint)drivers < room ? (GLuint)drivers : room;
}

/* ---- The program and storage buffers --------------------------------------------------------- */

/* OpenGL refuses a change of program while transform feedback records. */
static void save_program(const tf_device *device, tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    saved->program = integer(gl, GL_CURRENT_PROGRAM);
    saved->paused_feedback = device->driver.feedback_pause &&
                             integer(gl, GL_TRANSFORM_FEEDBACK_ACTIVE) &&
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

static void save_storage(const tf_device *device, tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    saved->storage_buffer = integer(gl, GL_SHADER_STORAGE_BUFFER_BINDING);
    for (GLuint i = 0; i < kept(device->driver.storage_bindings, TF_STORAGE_BINDINGS); i++) {
        saved->storage[i].buffer = indexed(gl, GL_SHADER_STORAGE_BUFFER_BINDING, i);
        saved->storage[i].size = 0;
        if (saved->storage[i].buffer) {
            gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_START, i, &saved->storage[i].start);
            gl->GetInteger64i_v(GL_SHADER_STORAGE_BUFFER_SIZE, i, &saved->storage[i].size);
        }
    }
}

static void restore_storage(const tf_device *device, const tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    for (GLuint i = 0; i < kept(device->driver.storage_bindings, TF_STORAGE_BINDINGS); i++) {
        const GLuint buffer = (GLuint)saved->storage[i].buffer;
        if (saved->storage[i].size > 0)
            gl->BindBufferRange(GL_SHADER_STORAGE_BUFFER, i, buffer,
                                (GLintptr)saved->storage[i].start,
                                (GLsizeiptr)saved->storage[i].size);
        else
            gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer);
    }
    /* Last, since an indexed binding sets the generic one too. */
    gl->BindBuffer(GL_SHADER_STORAGE_BUFFER, (GLuint)saved->storage_buffer);
}

/* ---- Textures and images --------------------------------------------------------------------- */

typedef struct binding {
    GLenum target, query;
} binding;

static const binding texture_targets[TF_TEXTURE_TARGETS] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
};

static void save_textures(const tf_gl *gl, tf_state *saved)
{
    saved->active_unit = integer(gl, GL_ACTIVE_TEXTURE);
    for (GLuint i = 0; i < TF_TEXTURE_UNITS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        for (size_t j = 0; j < TF_TEXTURE_TARGETS; j++)
            saved->unit[i].texture[j] = integer(gl, texture_targets[j].query);
        saved->unit[i].sampler = integer(gl, GL_SAMPLER_BINDING);
    }
}

static void restore_textures(const tf_gl *gl, const tf_state *saved)
{
    for (GLuint i = 0; i < TF_TEXTURE_UNITS; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        for (size_t j = 0; j < TF_TEXTURE_TARGETS; j++)
            gl->BindTexture(texture_targets[j].target, (GLuint)saved->unit[i].texture[j]);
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

/* ---- Drawing: all that stands between a draw call and its pixels ----------------------------- */

/* Multisample operations are absent: they do nothing on the library's single-sampled targets. */
static const setting switches[] = {
    {GL_DEPTH_TEST, GL_FALSE, EVERYWHERE},
    {GL_STENCIL_TEST, GL_FALSE, EVERYWHERE},
    {GL_CULL_FACE, GL_FALSE, EVERYWHERE},
    {GL_RASTERIZER_DISCARD, GL_FALSE, EVERYWHERE},
    {GL_DITHER, GL_FALSE, EVERYWHERE},
    {GL_COLOR_LOGIC_OP, GL_FALSE, DESKTOP},
    {GL_POLYGON_SMOOTH, GL_FALSE, DESKTOP},
    {GL_FRAMEBUFFER_SRGB, GL_FALSE, DESKTOP},
    {GL_PRIMITIVE_RESTART, GL_FALSE, DESKTOP},
    {GL_ALPHA_TEST, GL_FALSE, COMPATIBILITY},
    {GL_POLYGON_STIPPLE, GL_FALSE, COMPATIBILITY},
};

static uint32_t bit_if(GLboolean enabled, size_t index)
{
    return enabled ? UINT32_C(1) << index : 0;
}

static bool has_bit(uint32_t bits, size_t index)
{
    return bits >> index & 1;
}

static void set_switch(const tf_gl *gl, GLenum name, bool enabled)
{
    if (enabled)
        gl->Enable(name);
    else
        gl->Disable(name);
}

/* glViewport, glScissor and glEnable act on every index at once, so every index is saved. */
static void save_viewports(const tf_device *device, tf_draw_state *saved)
{
    const tf_gl *gl = &device->gl;
    if (!device->driver.viewport_arrays) {
        gl->GetFloatv(GL_VIEWPORT, saved->viewport[0]);
        gl->GetIntegerv(GL_SCISSOR_BOX, saved->scissor[0]);
        saved->scissoring = gl->IsEnabled(GL_SCISSOR_TEST);
        return;
    }
    for (GLuint i = 0; i < kept(device->driver.viewports, TF_VIEWPORTS); i++) {
        gl->GetFloati_v(GL_VIEWPORT, i, saved->viewport[i]);
        gl->GetIntegeri_v(GL_SCISSOR_BOX, i, saved->scissor[i]);
        saved->scissoring |= bit_if(gl->IsEnabledi(GL_SCISSOR_TEST, i), i);
    }
}

static void restore_viewports(const tf_device *device, const tf_draw_state *saved)
{
    const tf_gl *gl = &device->gl;
    if (!device->driver.viewport_arrays) {
        const GLfloat *view = saved->viewport[0];
        const GLint *box = saved->scissor[0];
        gl->Viewport((GLint)view[0], (GLint)view[1], (GLsizei)view[2], (GLsizei)view[3]);
        gl->Scissor(box[0], box[1], box[2], box[3]);
        set_switch(gl, GL_SCISSOR_TEST, saved->scissoring);
        return;
    }
    const GLuint count = kept(device->driver.viewports, TF_VIEWPORTS);
    gl->ViewportArrayv(0, (GLsizei)count, (const GLfloat *)saved->viewport);
    gl->ScissorArrayv(0, (GLsizei)count, (const GLint *)saved->scissor);
    gl->Disable(GL_SCISSOR_TEST);
    for (GLuint i = 0; i < count; i++)
        if (has_bit(saved->scissoring, i))
            gl->Enablei(GL_SCISSOR_TEST, i);
}

static void save_colours(const tf_device *device, tf_draw_state *saved)
{
    const tf_gl *gl = &device->gl;
    if (!device->driver.indexed_colour) {
        gl->GetBooleanv(GL_COLOR_WRITEMASK, saved->colour_mask[0]);
        saved->blending = gl->IsEnabled(GL_BLEND);
        return;
    }
    for (GLuint i = 0; i < kept(device->driver.draw_buffers, TF_DRAW_BUFFERS); i++) {
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, saved->colour_mask[i]);
        saved->blending |= bit_if(gl->IsEnabledi(GL_BLEND, i), i);
    }
}

static void restore_colours(const tf_device *device, const tf_draw_state *saved)
{
    const tf_gl *gl = &device->gl;
    if (!device->driver.indexed_colour) {
        const GLboolean *mask = saved->colour_mask[0];
        gl->ColorMask(mask[0], mask[1], mask[2], mask[3]);
        set_switch(gl, GL_BLEND, saved->blending);
        return;
    }
    gl->Disable(GL_BLEND);
    for (GLuint i = 0; i < kept(device->driver.draw_buffers, TF_DRAW_BUFFERS); i++) {
        const GLboolean *mask = saved->colour_mask[i];
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        if (has_bit(saved->blending, i))
            gl->Enablei(GL_BLEND, i);
    }
}

static void save_draw(const tf_device *device, tf_draw_state *saved)
{
    const tf_gl *gl = &device->gl;
    const tf_driver *driver = &device->driver;
    *saved = (tf_draw_state){0};
    saved->vertex_array = integer(gl, GL_VERTEX_ARRAY_BINDING);
    saved->draw_framebuffer = integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    saved->read_framebuffer = integer(gl, GL_READ_FRAMEBUFFER_BINDING);
    save_viewports(device, saved);
    save_colours(device, saved);
    for (GLuint i = 0; i < kept(driver->clip_distances, TF_CLIP_DISTANCES); i++)
        saved->clipping |= bit_if(gl->IsEnabled(GL_CLIP_DISTANCE0 + i), i);
    for (size_t i = 0; i < TF_COUNT(switches); i++)
        if (exists(device, &switches[i]))
            saved->switches |= bit_if(gl->IsEnabled(switches[i].name), i);
    if (!device->info.es) {
        gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
        saved->provoking_vertex = integer(gl, GL_PROVOKING_VERTEX);
    }
    if (driver->clip_control) {
        saved->clip_origin = integer(gl, GL_CLIP_ORIGIN);
        saved->clip_depth = integer(gl, GL_CLIP_DEPTH_MODE);
    }
    if (driver->compatibility) {
        saved->clamp_vertex = integer(gl, GL_CLAMP_VERTEX_COLOR);
        saved->clamp_fragment = integer(gl, GL_CLAMP_FRAGMENT_COLOR);
    }
}

/* Sets how primitives become fragments, as the host had it or as plain_draw has it. */
static void set_rasteriser(const tf_device *device, const tf_draw_state *state)
{
    const tf_gl *gl = &device->gl;
    const tf_driver *driver = &device->driver;
    for (GLuint i = 0; i < kept(driver->clip_distances, TF_CLIP_DISTANCES); i++)
        set_switch(gl, GL_CLIP_DISTANCE0 + i, has_bit(state->clipping, i));
    for (size_t i = 0; i < TF_COUNT(switches); i++)
        if (exists(device, &switches[i]))
            set_switch(gl, switches[i].name, has_bit(state->switches, i));
    if (!device->info.es) {
        gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
        gl->ProvokingVertex((GLenum)state->provoking_vertex);
    }
    if (driver->clip_control)
        gl->ClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
    if (driver->compatibility) {
        /* Only this profile has a mode for each side. */
        gl->PolygonMode(GL_BACK, (GLenum)state->polygon_mode[1]);
        gl->ClampColor(GL_CLAMP_VERTEX_COLOR, (GLenum)state->clamp_vertex);
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, (GLenum)state->clamp_fragment);
    }
}

static void reset_draw(const tf_device *device)
{
    static const tf_draw_state plain_draw = {.polygon_mode = {GL_FILL, GL_FILL},
                                             .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
                                             .clip_origin = GL_LOWER_LEFT,
                                             .clip_depth = GL_NEGATIVE_ONE_TO_ONE};
    const tf_gl *gl = &device->gl;
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_BLEND);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    set_rasteriser(device, &plain_draw);
}

static void restore_draw(const tf_device *device, const tf_draw_state *saved)
{
    const tf_gl *gl = &device->gl;
    gl->BindVertexArray((GLuint)saved->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)saved->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)saved->read_framebuffer);
    restore_viewports(device, saved);
    restore_colours(device, saved);
    set_rasteriser(device, saved);
}

/* ---- Transfers ------------------------------------------------------------------------------- */

/* The first two are unbound on entering, so that pixel pointers mean host memory. */
static const binding transfer_buffers[TF_TRANSFER_BUFFERS] = {
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
    {GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER},
    {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER},
};

static const setting pixel_store[TF_PIXEL_STORE_VALUES] = {
    {GL_PACK_ALIGNMENT, 1, EVERYWHERE},   {GL_UNPACK_ALIGNMENT, 1, EVERYWHERE},
    {GL_PACK_ROW_LENGTH, 0, EVERYWHERE},  {GL_UNPACK_ROW_LENGTH, 0, EVERYWHERE},
    {GL_PACK_SKIP_PIXELS, 0, EVERYWHERE}, {GL_UNPACK_SKIP_PIXELS, 0, EVERYWHERE},
    {GL_PACK_SKIP_ROWS, 0, EVERYWHERE},   {GL_UNPACK_SKIP_ROWS, 0, EVERYWHERE},
    {GL_PACK_IMAGE_HEIGHT, 0, DESKTOP},   {GL_UNPACK_IMAGE_HEIGHT, 0, EVERYWHERE},
    {GL_PACK_SKIP_IMAGES, 0, DESKTOP},    {GL_UNPACK_SKIP_IMAGES, 0, EVERYWHERE},
    {GL_PACK_SWAP_BYTES, 0, DESKTOP},     {GL_UNPACK_SWAP_BYTES, 0, DESKTOP},
    {GL_PACK_LSB_FIRST, 0, DESKTOP},      {GL_UNPACK_LSB_FIRST, 0, DESKTOP},
    {GL_UNPACK_FLIP_Y_WEBGL, 0, WEB},     {GL_UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0, WEB},
};

/* These apply to every upload and readback of pixels. */
static const setting pixel_transfer[TF_PIXEL_TRANSFER_VALUES] = {
    {GL_RED_SCALE, 1, COMPATIBILITY},  {GL_GREEN_SCALE, 1, COMPATIBILITY},
    {GL_BLUE_SCALE, 1, COMPATIBILITY}, {GL_ALPHA_SCALE, 1, COMPATIBILITY},
    {GL_RED_BIAS, 0, COMPATIBILITY},   {GL_GREEN_BIAS, 0, COMPATIBILITY},
    {GL_BLUE_BIAS, 0, COMPATIBILITY},  {GL_ALPHA_BIAS, 0, COMPATIBILITY},
    {GL_MAP_COLOR, 0, COMPATIBILITY},
};

static void save_transfer(const tf_device *device, tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    for (size_t i = 0; i < TF_COUNT(transfer_buffers); i++)
        saved->transfer_buffer[i] = integer(gl, transfer_buffers[i].query);
    for (size_t i = 0; i < TF_COUNT(pixel_store); i++)
        if (exists(device, &pixel_store[i]))
            saved->pixel_store[i] = integer(gl, pixel_store[i].name);
    for (size_t i = 0; i < TF_COUNT(pixel_transfer); i++)
        if (exists(device, &pixel_transfer[i]))
            gl->GetFloatv(pixel_transfer[i].name, &saved->pixel_transfer[i]);
    if (!device->info.es)
        saved->clamp_read = integer(gl, GL_CLAMP_READ_COLOR);
}

static void reset_transfer(const tf_device *device)
{
    const tf_gl *gl = &device->gl;
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    for (size_t i = 0; i < TF_COUNT(pixel_store); i++)
        if (exists(device, &pixel_store[i]))
            gl->PixelStorei(pixel_store[i].name, pixel_store[i].plain);
    for (size_t i = 0; i < TF_COUNT(pixel_transfer); i++)
        if (exists(device, &pixel_transfer[i]))
            gl->PixelTransferf(pixel_transfer[i].name, (GLfloat)pixel_transfer[i].plain);
    if (!device->info.es)
        gl->ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
}

static void restore_transfer(const tf_device *device, const tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    for (size_t i = 0; i < TF_COUNT(transfer_buffers); i++) {
        /* An inner guard may have saved a working buffer that was replaced since. */
        const GLuint buffer = (GLuint)saved->transfer_buffer[i];
        gl->BindBuffer(transfer_buffers[i].target, buffer && gl->IsBuffer(buffer) ? buffer : 0);
    }
    for (size_t i = 0; i < TF_COUNT(pixel_store); i++)
        if (exists(device, &pixel_store[i]))
            gl->PixelStorei(pixel_store[i].name, saved->pixel_store[i]);
    for (size_t i = 0; i < TF_COUNT(pixel_transfer); i++)
        if (exists(device, &pixel_transfer[i]))
            gl->PixelTransferf(pixel_transfer[i].name, saved->pixel_transfer[i]);
    if (!device->info.es)
        gl->ClampColor(GL_CLAMP_READ_COLOR, (GLenum)saved->clamp_read);
}

/* ---- Entering and leaving -------------------------------------------------------------------- */

/* To see whether a texture is busy, llvmpipe walks the work lists of all its contexts, and in Mesa
 * 22.3 another thread may be freeing one. Its contexts share the same rasteriser threads, so taking
 * turns costs little. */
static tf_mutex turn = TF_MUTEX_INIT;

void tf_state_enter(const tf_device *device, unsigned groups, tf_state *saved)
{
    const tf_gl *gl = &device->gl;
    if (device->driver.takes_turns && tf_this_thread()->guard_depth++ == 0)
        tf_lock(&turn);
    saved->device = device;
    saved->groups = device->restores_state ? groups : 0;
    if (device->driver.storage_bindings == 0)
        saved->groups &= ~(unsigned)TF_STATE_COMPUTE;
    if (!device->driver.images)
        saved->groups &= ~(unsigned)TF_STATE_IMAGES;

    if (saved->groups & USES_PROGRAM)
        save_program(device, saved);
    if (saved->groups & TF_STATE_COMPUTE)
        save_storage(device, saved);
    if (saved->groups & TF_STATE_TEXTURES)
        save_textures(gl, saved);
    if (saved->groups & TF_STATE_IMAGES)
        save_images(gl, saved);
    if (saved->groups & TF_STATE_DRAW)
        save_draw(device, &saved->draw);
    if (saved->groups & TF_STATE_TRANSFER)
        save_transfer(device, saved);

    if (groups & TF_STATE_TEXTURES)
        gl->ActiveTexture(GL_TEXTURE0);
    if (groups & TF_STATE_DRAW)
        reset_draw(device);
    if (groups & TF_STATE_TRANSFER)
        reset_transfer(device);
}

void tf_state_leave(const tf_state *saved)
{
    const tf_device *device = saved->device;
    if (saved->groups & TF_STATE_TRANSFER)
        restore_transfer(device, saved);
    if (saved->groups & TF_STATE_DRAW)
        restore_draw(device, &saved->draw);
    if (saved->groups & TF_STATE_IMAGES)
        restore_images(&device->gl, saved);
    if (saved->groups & TF_STATE_TEXTURES)
        restore_textures(&device->gl, saved);
    if (saved->groups & TF_STATE_COMPUTE)
        restore_storage(device, saved);
    if (saved->groups & USES_PROGRAM)
        restore_program(&device->gl, saved);
    if (device->driver.takes_turns && --tf_this_thread()->guard_depth == 0)
        tf_unlock(&turn);
}
