/* The state guard's part for TF_STATE_DRAW. Only state.c calls it. */
#pragma once

#include "gl/state.h"

void tf_draw_state_save(const tf_gl *gl, const tf_driver *driver, tf_draw_state *saved);

/* Sets what a plain draw needs. */
void tf_draw_state_reset(const tf_gl *gl, const tf_driver *driver);

void tf_draw_state_restore(const tf_gl *gl, const tf_driver *driver, const tf_draw_state *saved);
