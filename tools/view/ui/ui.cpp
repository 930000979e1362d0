/* The controls of ui.h on Dear ImGui. Input comes from the program's own queue, so of ImGui's back
 * ends only the OpenGL one is used. */
#include "ui/ui.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <backends/imgui_impl_opengl3.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cmath>

namespace
{

constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove;

struct {
    ui_font regular, strong;
    ImFont *strong_font;
    double scale;
    bool resting, tooltip_due, dialog_shown;
} ui;

// clang-format off
const struct { ImGuiKey imgui; int glfw; } keys[] = {
    {ImGuiKey_Tab, GLFW_KEY_TAB}, {ImGuiKey_LeftArrow, GLFW_KEY_LEFT},
    {ImGuiKey_RightArrow, GLFW_KEY_RIGHT}, {ImGuiKey_Home, GLFW_KEY_HOME},
    {ImGuiKey_End, GLFW_KEY_END}, {ImGuiKey_Delete, GLFW_KEY_DELETE},
    {ImGuiKey_Backspace, GLFW_KEY_BACKSPACE}, {ImGuiKey_Enter, GLFW_KEY_ENTER},
    {ImGuiKey_Escape, GLFW_KEY_ESCAPE}, {ImGuiKey_A, GLFW_KEY_A}, {ImGuiKey_C, GLFW_KEY_C},
    {ImGuiKey_V, GLFW_KEY_V}, {ImGuiKey_X, GLFW_KEY_X}, {ImGuiKey_Y, GLFW_KEY_Y},
    {ImGuiKey_Z, GLFW_KEY_Z},
};

const struct { ImGuiCol part; ui_colour colour; } theme[] = {
    {ImGuiCol_Text, UI_TEXT}, {ImGuiCol_WindowBg, UI_PANEL}, {ImGuiCol_ChildBg, UI_CANVAS},
    {ImGuiCol_PopupBg, 0x282C35FF}, {ImGuiCol_Border, 0x454B58FF},
    {ImGuiCol_FrameBg, UI_CANVAS}, {ImGuiCol_FrameBgHovered, 0x181C24FF},
    {ImGuiCol_FrameBgActive, 0x181C24FF}, {ImGuiCol_Button, 0x383D49FF},
    {ImGuiCol_ButtonHovered, 0x474E5DFF}, {ImGuiCol_ButtonActive, UI_ACCENT},
    {ImGuiCol_Header, UI_ACCENT}, {ImGuiCol_HeaderHovered, 0x474E5DFF},
    {ImGuiCol_HeaderActive, UI_ACCENT}, {ImGuiCol_CheckMark, 0x6FA8FFFF},
    {ImGuiCol_SliderGrab, 0}, {ImGuiCol_SliderGrabActive, 0},
    {ImGuiCol_ScrollbarBg, 0}, {ImGuiCol_ScrollbarGrab, 0x474E5DFF},
    {ImGuiCol_TextSelectedBg, 0x3574D9A0}, {ImGuiCol_ModalWindowDimBg, 0x000000A0},
};
// clang-format on

ImVec2 vector(double x, double y)
{
    return {static_cast<float>(x), static_cast<float>(y)};
}

ImVec2 vector(view_point point)
{
    return vector(point.x, point.y);
}

float scaled(double length)
{
    return static_cast<float>(std::round(length * ui.scale));
}

ImU32 packed(ui_colour colour)
{
    return IM_COL32(colour >> 24, colour >> 16 & 255, colour >> 8 & 255, colour & 255);
}

void set_width(double width)
{
    ImGui::SetNextItemWidth(width > 0 ? static_cast<float>(width) : -FLT_MIN);
}

ImFont *add_font(ui_font font)
{
    static const ImWchar ranges[] = {0x20, 0x45F, 0x2013, 0x2212, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.RasterizerMultiply = 1.15F;
    return ImGui::GetIO().Fonts->AddFontFromMemoryTTF(
        const_cast<void *>(font.bytes), static_cast<int>(font.size), scaled(16), &config, ranges);
}

void write_text(ui_style style, const char *format, va_list arguments)
{
    const ui_colour colours[] = {UI_TEXT, UI_DIM, UI_TEXT, UI_WARNING};
    ImGui::PushFont(style == UI_STRONG ? ui.strong_font : nullptr);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(colours[style]));
    ImGui::TextV(format, arguments);
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

/* Dear ImGui would also break at a decimal point, so it is left only the words that are too long.
 */
void write_wrapped(const char *text, float width)
{
    char lines[2048];
    ImStrncpy(lines, text, sizeof lines);
    char *line = lines, *space = nullptr;
    for (char *at = lines; at == lines || at[-1]; at++) {
        if (*at && *at != ' ' && *at != '\n')
            continue;
        if (space && ImGui::CalcTextSize(line, at).x > width - ImGui::GetCursorPosX()) {
            *space = '\n';
            line = space + 1;
        }
        space = *at == ' ' ? at : nullptr;
        line = *at == '\n' ? at + 1 : line;
    }
    ImGui::PushTextWrapPos(width);
    ImGui::TextUnformatted(lines);
    ImGui::PopTextWrapPos();
}

/* A slider's own grab would sit on its figure, so it is clear, and a bar below stands for it. */
void underline_slider(double fraction)
{
    if (ImGui::TempInputIsActive(ImGui::GetItemID()))
        return;
    const ImVec2 first = ImGui::GetItemRectMin(), last = ImGui::GetItemRectMax();
    const float x = ImLerp(first.x + scaled(4), last.x, ImSaturate(static_cast<float>(fraction)));
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(first, {x, last.y}, ImGui::GetColorU32(packed(0x5B9BFF38)), scaled(4));
    list->AddRectFilled({first.x, last.y - scaled(3)}, {x, last.y},
                        ImGui::GetColorU32(packed(0x4C8BF0FF)), scaled(2));
}

} // namespace

texfft_status ui_create(ui_font regular, ui_font strong)
{
    ui.regular = regular;
    ui.strong = strong;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; /* An idle window draws nothing. */
    io.GetClipboardTextFn = [](void *) { return glfwGetClipboardString(nullptr); };
    io.SetClipboardTextFn = [](void *, const char *text) { glfwSetClipboardString(nullptr, text); };
    for (const auto &key : keys)
        io.KeyMap[key.imgui] = key.glfw;
    if (ImGui_ImplOpenGL3_Init("#version 330 core"))
        return TEXFFT_OK;
    ImGui::DestroyContext();
    return TF_FAIL(TEXFFT_ERROR_NO_GL, "Dear ImGui could not load OpenGL");
}

void ui_destroy(void)
{
    if (!ImGui::GetCurrentContext())
        return;
    ImGui_ImplOpenGL3_Shutdown();
    ImGui::DestroyContext();
}

void ui_set_scale(double scale)
{
    ui.scale = scale;
    ImGuiStyle &style = ImGui::GetStyle() = ImGuiStyle();
    for (const auto &entry : theme)
        style.Colors[entry.part] = ImGui::ColorConvertU32ToFloat4(packed(entry.colour));
    style.WindowPadding = {scaled(12), scaled(10)};
    style.FramePadding = {scaled(10), scaled(5)};
    style.ItemSpacing = style.ItemInnerSpacing = {scaled(6), scaled(6)};
    style.FrameRounding = style.ChildRounding = style.PopupRounding = scaled(4);
    style.GrabMinSize = scaled(6);
    style.ScrollbarSize = scaled(11);
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = 0;
    style.DisabledAlpha = 0.4F;

    ImGui::GetIO().Fonts->Clear();
    add_font(ui.regular);
    ui.strong_font = add_font(ui.strong);
    ImGui_ImplOpenGL3_DestroyDeviceObjects();
    ImGui_ImplOpenGL3_CreateDeviceObjects();
}

void ui_begin_frame(const view_input *input, view_point size, double seconds, bool resting)
{
    ImGuiIO &io = ImGui::GetIO();
    const input_event &event = input->event;
    io.DisplaySize = vector(size);
    io.DeltaTime = static_cast<float>(std::fmax(seconds, 1e-5));
    io.MousePos = vector(input->pointer);
    io.MouseDown[0] = input->down[INPUT_LEFT];
    io.MouseWheel = event.kind == INPUT_WHEEL ? static_cast<float>(event.at.y) : 0;
    io.KeyCtrl = (event.modifiers & INPUT_CONTROL) != 0;
    io.KeyShift = (event.modifiers & INPUT_SHIFT) != 0;
    for (const auto &key : keys)
        io.KeysDown[key.glfw] = event.kind == INPUT_KEY && event.code == key.glfw;
    if (event.kind == INPUT_CHARACTER)
        io.AddInputCharacter(static_cast<unsigned>(event.code));
    ui.resting = resting;
    ui.tooltip_due = ui.dialog_shown = false;
    ImGui::NewFrame();
    if (event.kind == INPUT_KEY && event.code == GLFW_KEY_ESCAPE)
        ImGui::ClosePopupsExceptModals();
}

ui_outcome ui_end_frame(void)
{
    if (!ui.dialog_shown && ImGui::GetTopMostPopupModal())
        ImGui::ClosePopupToLevel(0, true);
    ImGui::GetCurrentContext()->DimBgRatio = 1; /* No fading, which would need frames. */
    ui_outcome outcome = {};
    outcome.active = ImGui::IsAnyItemActive();
    outcome.capturing =
        ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    outcome.tooltip_due = ui.tooltip_due;
    outcome.cursor = ImGui::GetMouseCursor() == ImGuiMouseCursor_TextInput ? UI_BEAM : UI_ARROW;
    ImGui::Render();
    const ImDrawData *data = ImGui::GetDrawData();
    for (int i = 0; i < data->CmdListsCount; i++) {
        const ImVector<ImDrawVert> &vertices = data->CmdLists[i]->VtxBuffer;
        outcome.fingerprint = ImHashData(
            vertices.Data, static_cast<size_t>(vertices.size_in_bytes()), outcome.fingerprint);
    }
    return outcome;
}

void ui_draw(void)
{
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void ui_begin_panel(const char *id, view_rect rect, view_point padding, ui_colour colour,
                    bool scrolls)
{
    const ImGuiWindowFlags still =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    ImGui::SetNextWindowPos(vector(rect.x, rect.y));
    ImGui::SetNextWindowSize(vector(rect.width, rect.height));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, vector(padding));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(colour));
    ImGui::Begin(id, nullptr,
                 fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus |
                     ImGuiWindowFlags_NoFocusOnAppearing | (scrolls ? 0 : still));
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
}

void ui_end_panel(void)
{
    ImGui::End();
}

bool ui_begin_dialog(const char *title, double width)
{
    if (!ImGui::IsPopupOpen(title))
        ImGui::OpenPopup(title);
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const float across = std::fmin(static_cast<float>(width), screen.x - scaled(24));
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSizeConstraints({across, 0}, {across, screen.y - scaled(24)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {scaled(20), scaled(16)});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, scaled(8));
    ui.dialog_shown =
        ImGui::BeginPopupModal(title, nullptr, fixed_window | ImGuiWindowFlags_AlwaysAutoResize);
    ImGui::PopStyleVar(2);
    if (ui.dialog_shown)
        ui_label(UI_STRONG, "%s", title);
    return ui.dialog_shown;
}

void ui_end_dialog(void)
{
    ImGui::EndPopup();
}

void ui_begin_list(const char *id, double height)
{
    ImGui::BeginChild(id, vector(0, height), false, ImGuiWindowFlags_AlwaysUseWindowPadding);
}

bool ui_list_item(const char *text, ui_style style)
{
    const float x = ImGui::GetCursorPosX();
    ImGui::PushID(text);
    const bool chosen = ImGui::Selectable("", false, ImGuiSelectableFlags_DontClosePopups);
    ImGui::PopID();
    ImGui::SameLine(x);
    ImGui::PushStyleColor(ImGuiCol_Text, packed(style == UI_STRONG ? 0x8FBBFFFF : UI_TEXT));
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
    return chosen;
}

void ui_end_list(void)
{
    ImGui::EndChild();
}

void ui_begin_group(int id, bool enabled)
{
    ImGui::PushID(id);
    ImGui::BeginDisabled(!enabled);
}

void ui_end_group(void)
{
    ImGui::EndDisabled();
    ImGui::PopID();
}

void ui_beside(double gap)
{
    ImGui::SameLine(0, static_cast<float>(gap));
}

void ui_beside_at(double x)
{
    ImGui::SameLine(static_cast<float>(x));
}

void ui_place(view_point corner)
{
    ImGui::SetCursorScreenPos(vector(corner));
}

void ui_space(double height)
{
    ImGui::Dummy(vector(0, height));
}

double ui_free_width(void)
{
    return ImGui::GetContentRegionAvail().x;
}

view_point ui_measure(const char *text)
{
    const ImVec2 size = ImGui::CalcTextSize(text);
    return {size.x, size.y};
}

void ui_paragraph(ui_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ImGui::PushTextWrapPos(0);
    write_text(style, format, arguments);
    ImGui::PopTextWrapPos();
    va_end(arguments);
}

void ui_label(ui_style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ImGui::AlignTextToFramePadding();
    write_text(style, format, arguments);
    va_end(arguments);
}

bool ui_button(const char *label, double width, ui_look look)
{
    const ui_colour rest[] = {0x383D49FF, UI_ACCENT, 0, 0, 0};
    ImGui::PushStyleColor(ImGuiCol_Button, packed(rest[look]));
    ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                          packed(look == UI_CHOSEN ? 0x4483E8FF : 0x474E5DFF));
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {scaled(width > 0 ? 2 : 10), scaled(5)});
    ImGui::PushStyleColor(ImGuiCol_Text, packed(look == UI_IDLE_TAB ? UI_DIM : UI_TEXT));
    const bool pressed = ImGui::Button(label, vector(width, 0));
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(3);
    if (look == UI_TAB || look == UI_IDLE_TAB) {
        const ImVec2 end = ImGui::GetItemRectMax();
        ImGui::GetWindowDrawList()->AddRectFilled({ImGui::GetItemRectMin().x, end.y - scaled(2)},
                                                  end,
                                                  packed(look == UI_TAB ? 0x5B9BFFFF : 0x353A45FF));
    }
    return pressed;
}

bool ui_checkbox(const char *label, bool *value)
{
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {scaled(2), scaled(2)});
    const bool changed = ImGui::Checkbox(label, value);
    ImGui::PopStyleVar();
    return changed;
}

bool ui_slider(const char *id, double width, double *value, double least, double most,
               const char *format, bool logarithmic)
{
    set_width(width);
    const bool changed = ImGui::SliderScalar(id, ImGuiDataType_Double, value, &least, &most, format,
                                             ImGuiSliderFlags_AlwaysClamp |
                                                 (logarithmic ? ImGuiSliderFlags_Logarithmic : 0));
    underline_slider(logarithmic ? std::log(*value / least) / std::log(most / least)
                                 : (*value - least) / (most - least));
    return changed;
}

bool ui_integer_slider(const char *id, double width, int *value, int least, int most,
                       const char *format)
{
    set_width(width);
    const bool changed =
        ImGui::SliderInt(id, value, least, most, format, ImGuiSliderFlags_AlwaysClamp);
    underline_slider((*value - least) / std::fmax(most - least, 1));
    return changed;
}

bool ui_menu(const char *id, int *value, const char *const *names)
{
    int count = 0;
    while (names[count])
        count++;
    set_width(0);
    return ImGui::Combo(id, value, names, count);
}

bool ui_field(const char *id, char *text, size_t capacity, bool focus)
{
    if (focus) {
        ImGui::ClearActiveID();
        ImGui::SetKeyboardFocusHere();
    }
    set_width(0);
    const bool entered = ImGui::InputText(id, text, capacity, ImGuiInputTextFlags_EnterReturnsTrue);
    ImGuiInputTextState *state = ImGui::GetInputTextState(ImGui::GetItemID());
    if (state && ImGui::IsItemActivated() && !ImGui::IsMouseDown(0))
        state->SelectAll();
    return entered;
}

void ui_tooltip(const char *text)
{
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsMouseDown(0))
        return;
    ui.tooltip_due = !ui.resting;
    if (!ui.resting)
        return;
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, 1);
    ImGui::BeginTooltip();
    write_wrapped(text, scaled(320));
    ImGui::EndTooltip();
    ImGui::PopStyleVar();
}

void ui_notice(view_point at, double most_width, const char *text)
{
    ImGui::SetNextWindowPos(vector(at), ImGuiCond_Always, {0.5F, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, scaled(6));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, packed(0x1F4A8FF2));
    ImGui::Begin("notice", nullptr,
                 fixed_window | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoInputs |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    write_wrapped(text, static_cast<float>(most_width));
    ImGui::End();
    ImGui::PopStyleColor();
    ImGui::PopStyleVar();
}

bool ui_surface(view_rect rect, unsigned texture)
{
    ui_place({rect.x, rect.y});
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui carries a texture's name in a pointer.
    ImGui::Image(reinterpret_cast<ImTextureID>(uintptr_t{texture}),
                 vector(rect.width, rect.height));
    return ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
}

void ui_begin_clip(view_rect rect)
{
    ImGui::GetWindowDrawList()->PushClipRect(
        vector(rect.x, rect.y), vector(rect.x + rect.width, rect.y + rect.height), true);
}

void ui_end_clip(void)
{
    ImGui::GetWindowDrawList()->PopClipRect();
}

void ui_fill(view_rect rect, ui_colour colour, double rounding)
{
    ImGui::GetWindowDrawList()->AddRectFilled(vector(rect.x, rect.y),
                                              vector(rect.x + rect.width, rect.y + rect.height),
                                              packed(colour), static_cast<float>(rounding));
}

void ui_line(view_point from, view_point to, ui_colour colour, double thickness)
{
    ImGui::GetWindowDrawList()->AddLine(vector(from), vector(to), packed(colour),
                                        static_cast<float>(thickness));
}

void ui_circle(view_point centre, double radius, ui_colour colour, double thickness)
{
    const int segments = static_cast<int>(std::fmin(8 + 6 * std::sqrt(radius), 512));
    ImGui::GetWindowDrawList()->AddCircle(vector(centre), static_cast<float>(radius),
                                          packed(colour), segments, static_cast<float>(thickness));
}

void ui_write(view_point corner, ui_colour colour, const char *text)
{
    ImGui::GetWindowDrawList()->AddText(vector(corner), packed(colour), text);
}
