/* Saves, resets and restores all that stands between a draw call and its pixels. */
#include "gl/state_draw.h"

#include "math/integer.h"

/* Multisample operations are absent: they do nothing on the library's single-sampled targets. */
static const struct {
    GLenum name;
    bool compatibility_only;
} switches[] = {
    {GL_DEPTH_TEST, false},        {GL_STENCIL_TEST, false},       {GL_CULL_FACE, false},
    {GL_COLOR_LOGIC_OP, false},    {GL_RASTERIZER_DISCARD, false}, {GL_DITHER, false},
    {GL_POLYGON_SMOOTH, false},    {GL_FRAMEBUFFER_SRGB, false},   {GL_ALPHA_TEST, true},
    {GL_PRIMITIVE_RESTART, false}, {GL_POLYGON_STIPPLE, true},
};

static bool has_switch(const tf_driver *driver, size_t i)
{
    return driver->compatibility || !switches[i].compatibility_only;
}

static uint32_t bit_if(GLboolean enabled, size_t index)
{
    return enabled ? UINT32_C(1) << index : 0;
}

static bool has_bit(uint32_t bits, size_t index)
{
    return bits >> index & 1;
}

/* glViewport, glScissor and glEnable act on every index at once, so every index is saved. */
static void save_viewports(const tf_gl *gl, const tf_driver *driver, tf_draw_state *saved)
{
    if (!driver->viewport_arrays) {
        gl->GetFloatv(GL_VIEWPORT, saved->viewport[0]);
        gl->GetIntegerv(GL_SCISSOR_BOX, saved->scissor[0]);
        saved->scissoring = gl->IsEnabled(GL_SCISSOR_TEST);
        return;
    }
    for (GLuint i = 0; i < (GLuint)driver->viewports; i++) {
        gl->GetFloati_v(GL_VIEWPORT, i, saved->viewport[i]);
        gl->GetIntegeri_v(GL_SCISSOR_BOX, i, saved->scissor[i]);
        saved->scissoring |= bit_if(gl->IsEnabledi(GL_SCISSOR_TEST, i), i);
    }
}

static void restore_viewports(const tf_gl *gl, const tf_driver *driver, const tf_draw_state *saved)
{
    gl->Disable(GL_SCISSOR_TEST);
    if (!driver->viewport_arrays) {
        const GLfloat *view = saved->viewport[0];
        const GLint *box = saved->scissor[0];
        gl->Viewport((GLint)view[0], (GLint)view[1], (GLsizei)view[2], (GLsizei)view[3]);
        gl->Scissor(box[0], box[1], box[2], box[3]);
        if (saved->scissoring)
            gl->Enable(GL_SCISSOR_TEST);
        return;
    }
    gl->ViewportArrayv(0, driver->viewports, (const GLfloat *)saved->viewport);
    gl->ScissorArrayv(0, driver->viewports, (const GLint *)saved->scissor);
    for (GLuint i = 0; i < (GLuint)driver->viewports; i++)
        if (has_bit(saved->scissoring, i))
            gl->Enablei(GL_SCISSOR_TEST, i);
}

void tf_draw_state_save(const tf_gl *gl, const tf_driver *driver, tf_draw_state *saved)
{
    *saved = (tf_draw_state){0};
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &saved->vertex_array);
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &saved->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &saved->read_framebuffer);
    save_viewports(gl, driver, saved);
    for (GLuint i = 0; i < (GLuint)driver->draw_buffers; i++) {
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, saved->colour_mask[i]);
        saved->blending |= bit_if(gl->IsEnabledi(GL_BLEND, i), i);
    }
    for (GLuint i = 0; i < (GLuint)driver->clip_distances; i++)
        saved->clipping |= bit_if(gl->IsEnabled(GL_CLIP_DISTANCE0 + i), i);
    for (size_t i = 0; i < TF_COUNT(switches); i++)
        if (has_switch(driver, i))
            saved->switches |= bit_if(gl->IsEnabled(switches[i].name), i);
    gl->GetIntegerv(GL_POLYGON_MODE, saved->polygon_mode);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &saved->provoking_vertex);
    if (driver->clip_control) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &saved->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &saved->clip_depth);
    }
    if (driver->compatibility) {
        gl->GetIntegerv(GL_CLAMP_VERTEX_COLOR, &saved->clamp_vertex);
        gl->GetIntegerv(GL_CLAMP_FRAGMENT_COLOR, &saved->clamp_fragment);
    }
}

void tf_draw_state_reset(const tf_gl *gl, const tf_driver *driver)
{
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_BLEND);
    gl->ColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    for (GLuint i = 0; i < (GLuint)driver->clip_distances; i++)
        gl->Disable(GL_CLIP_DISTANCE0 + i);
    for (size_t i = 0; i < TF_COUNT(switches); i++)
        if (has_switch(driver, i))
            gl->Disable(switches[i].name);
    gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    gl->ProvokingVertex(GL_LAST_VERTEX_CONVENTION);
    if (driver->clip_control)
        gl->ClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    if (driver->compatibility) {
        gl->ClampColor(GL_CLAMP_VERTEX_COLOR, GL_FALSE);
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    }
}

static void set_switch(const tf_gl *gl, GLenum name, bool enabled)
{
    if (enabled)
        gl->Enable(name);
    else
        gl->Disable(name);
}

void tf_draw_state_restore(const tf_gl *gl, const tf_driver *driver, const tf_draw_state *saved)
{
    gl->BindVertexArray((GLuint)saved->vertex_array);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)saved->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)saved->read_framebuffer);
    restore_viewports(gl, driver, saved);
    gl->Disable(GL_BLEND);
    for (GLuint i = 0; i < (GLuint)driver->draw_buffers; i++) {
        const GLboolean *mask = saved->colour_mask[i];
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        if (has_bit(saved->blending, i))
            gl->Enablei(GL_BLEND, i);
    }
    for (GLuint i = 0; i < (GLuint)driver->clip_distances; i++)
        set_switch(gl, GL_CLIP_DISTANCE0 + i, has_bit(saved->clipping, i));
    for (size_t i = 0; i < TF_COUNT(switches); i++)
        if (has_switch(driver, i))
            set_switch(gl, switches[i].name, has_bit(saved->switches, i));
    /* Only the compatibility profile has a mode for each side. */
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)saved->polygon_mode[0]);
    gl->ProvokingVertex((GLenum)saved->provoking_vertex);
    if (driver->clip_control)
        gl->ClipControl((GLenum)saved->clip_origin, (GLenum)saved->clip_depth);
    if (driver->compatibility) {
        gl->PolygonMode(GL_BACK, (GLenum)saved->polygon_mode[1]);
        gl->ClampColor(GL_CLAMP_VERTEX_COLOR, (GLenum)saved->clamp_vertex);
        gl->ClampColor(GL_CLAMP_FRAGMENT_COLOR, (GLenum)saved->clamp_fragment);
    }
}
