/* The controls, as C functions. Behind them, ui.cpp is the only file that knows Dear ImGui.
 *
 * They are immediate-mode: each frame names every control anew, and a control returns true when the
 * user changed it. Lengths are framebuffer pixels. A label ends at "##"; the rest tells it apart.
 */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "base/error.h"
#include "state/input.h"

typedef uint32_t ui_colour; /* 0xRRGGBBAA. */

#define UI_TEXT 0xE8EAEEFFU
#define UI_DIM 0x98A0ADFFU
#define UI_ACCENT 0x3574D9FFU
#define UI_WARNING 0xFFB86BFFU
#define UI_PANEL 0x20232AFFU
#define UI_CANVAS 0x14161AFFU

typedef struct ui_font {
    const void *bytes;
    size_t size;
} ui_font;

typedef enum ui_style { UI_PLAIN, UI_FAINT, UI_STRONG, UI_ALERT } ui_style;
typedef enum ui_look { UI_NORMAL, UI_CHOSEN, UI_FLAT, UI_TAB, UI_IDLE_TAB } ui_look;
typedef enum ui_cursor { UI_ARROW, UI_BEAM, UI_HAND, UI_CROSS, UI_SIDEWAYS, UI_CURSORS } ui_cursor;

/* What a frame came to. */
typedef struct ui_outcome {
    uint32_t fingerprint; /* Equal for frames that look alike, whatever their textures hold. */
    bool active;          /* A control is being held or typed into. */
    bool capturing;       /* Keys belong to a text field or a menu. */
    bool tooltip_due;     /* A tooltip will show once the pointer rests. */
    ui_cursor cursor;
} ui_outcome;

/* The OpenGL context must be current. The fonts' bytes must stay. */
texfft_status ui_create(ui_font regular, ui_font strong);
void ui_destroy(void);

/* Sizes the text and the controls. Call it between frames, and before the first. */
void ui_set_scale(double scale);

void ui_begin_frame(const view_input *input, view_point size, double seconds, bool resting);
ui_outcome ui_end_frame(void);

/* Draws the last frame into the bound framebuffer. */
void ui_draw(void);

/* ---- Containers ---- */

void ui_begin_panel(const char *id, view_rect rect, view_point padding, ui_colour colour,
                    bool scrolls);
void ui_end_panel(void);

/* A modal box in the middle. Leaving it out of a frame closes it. End it only when true. */
bool ui_begin_dialog(const char *title, double width);
void ui_end_dialog(void);

void ui_begin_list(const char *id, double height);
bool ui_list_item(const char *text, ui_style style);
void ui_end_list(void);

/* Controls between these two are named apart by `id`, and can be greyed out. */
void ui_begin_group(int id, bool enabled);
void ui_end_group(void);

/* ---- Placing ---- */

/* Continues the line after `gap`, or at `x` from the container's left edge. */
void ui_beside(double gap);
void ui_beside_at(double x);
void ui_place(view_point corner); /* Anywhere on the screen. */
void ui_space(double height);
double ui_free_width(void);
view_point ui_measure(const char *text);

/* ---- Controls. A width of zero suits the text of a button, and otherwise fills the line. ---- */

/* A paragraph wraps. A label is one line, as high as a button. */
void ui_paragraph(ui_style style, const char *format, ...) TF_PRINTF(2);
void ui_label(ui_style style, const char *format, ...) TF_PRINTF(2);

bool ui_button(const char *label, double width, ui_look look);
bool ui_checkbox(const char *label, bool *value);
bool ui_slider(const char *id, double width, double *value, double least, double most,
               const char *format, bool logarithmic);
bool ui_integer_slider(const char *id, double width, int *value, int least, int most,
                       const char *format);
bool ui_menu(const char *id, int *value, const char *const *names); /* Null ends the names. */

/* True on Enter. `focus` makes it take the keys and reread `text`, all selected. */
bool ui_field(const char *id, char *text, size_t capacity, bool focus);

/* For the control before it. */
void ui_tooltip(const char *text);

/* A passing message, with the middle of its upper edge at `at`. */
void ui_notice(view_point at, double most_width, const char *text);

/* ---- Drawing, in the current panel ---- */

/* Shows a texture whose row 0 is the top. True while the pointer is over it. */
bool ui_surface(view_rect rect, unsigned texture);

void ui_begin_clip(view_rect rect);
void ui_end_clip(void);
void ui_fill(view_rect rect, ui_colour colour, double rounding);
void ui_line(view_point from, view_point to, ui_colour colour, double thickness);
void ui_circle(view_point centre, double radius, ui_colour colour, double thickness);
void ui_write(view_point corner, ui_colour colour, const char *text);

#ifdef __cplusplus
}
#endif
