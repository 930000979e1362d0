/* The keys: one table gives both what they do and the list that the window shows. */
#pragma once

#include "app.h"

typedef struct key_binding {
    const char *keys, *meaning; /* For the list. A row without them is another key for the last. */
    input_kind kind;            /* INPUT_NONE in a row that only describes the mouse. */
    int code;
    unsigned modifiers;
    int argument;
    void (*run)(view_app *app, int argument);
} key_binding;

extern const key_binding key_bindings[];
extern const size_t key_binding_count;

/* Acts on the event in app->input, if it is bound. */
void keys_handle(view_app *app);

/* What some keys share with buttons. A direction is -1 or 1. */
void keys_travel(view_app *app, int direction); /* Undo and redo. */
void keys_move(view_app *app, view_step step, int direction);
void keys_step(view_app *app, int direction);
void keys_use_engine(view_app *app, int engine);
