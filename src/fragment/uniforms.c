/* Which field of a pass goes to which uniform. */
#include "fragment/shaders.h"

typedef enum uniform_type { INT, IVEC3, IVEC4, VEC2 } uniform_type;

static const struct {
    const char *name;
    uniform_type type;
    size_t offset;
} fields[] = {
    {"plane_length", INT, offsetof(tf_fragment_pass, plane_length)},
    {"plane_gap", INT, offsetof(tf_fragment_pass, plane_gap)},
    {"source_size", IVEC4, offsetof(tf_fragment_pass, source.size)},
    {"source_stride", IVEC4, offsetof(tf_fragment_pass, source.stride)},
    {"count", INT, offsetof(tf_fragment_pass, count)},
    {"grid_stride", IVEC4, offsetof(tf_fragment_pass, grid.stride)},
    {"grid_slower", IVEC4, offsetof(tf_fragment_pass, grid.slower)},
    {"grid_period", IVEC4, offsetof(tf_fragment_pass, grid.period)},
    {"gain", VEC2, offsetof(tf_fragment_pass, gain)},

    {"operand_size", IVEC4, offsetof(tf_fragment_pass, operand.size)},
    {"operand_origin", IVEC3, offsetof(tf_fragment_pass, operand.origin)},
    {"operand_centre", IVEC3, offsetof(tf_fragment_pass, operand.centre)},
    {"sheet_stride", IVEC4, offsetof(tf_fragment_pass, operand.sheet.shape.stride)},
    {"cell_width", INT, offsetof(tf_fragment_pass, operand.sheet.cell_width)},
    {"sheet_height", INT, offsetof(tf_fragment_pass, operand.sheet.height)},
    {"sheet_columns", INT, offsetof(tf_fragment_pass, operand.sheet.columns)},
    {"kernel_gain", VEC2, offsetof(tf_fragment_pass, kernel_gain)},
    {"result_axis", IVEC4, offsetof(tf_fragment_pass, result_axis)},
    {"input_axis", IVEC4, offsetof(tf_fragment_pass, input_axis)},

    {"packing_axis", IVEC4, offsetof(tf_fragment_pass, packing.axis)},
    {"packing_factor", INT, offsetof(tf_fragment_pass, packing.factor)},
    {"real_length", INT, offsetof(tf_fragment_pass, packing.real_length)},
    {"doubled_below", INT, offsetof(tf_fragment_pass, doubled_below)},
    {"lone_line", INT, offsetof(tf_fragment_pass, lone_line)},

    {"done", INT, offsetof(tf_fragment_pass, done)},
    {"stride", INT, offsetof(tf_fragment_pass, stride)},
    {"per_frequency", INT, offsetof(tf_fragment_pass, per_frequency)},
    {"line_span", INT, offsetof(tf_fragment_pass, line_span)},
    {"inner", INT, offsetof(tf_fragment_pass, inner)},
    {"input_step", IVEC4, offsetof(tf_fragment_pass, input_step)},

    {"first_pages.width_log2", INT, offsetof(tf_fragment_pass, tables[0].pages.width_log2)},
    {"first_pages.height", INT, offsetof(tf_fragment_pass, tables[0].pages.height)},
    {"twiddle_pairs", INT, offsetof(tf_fragment_pass, tables[0].row_texels)},
    {"twiddle_fine_log2", INT, offsetof(tf_fragment_pass, tables[0].fine_log2)},
    {"second_pages.width_log2", INT, offsetof(tf_fragment_pass, tables[1].pages.width_log2)},
    {"second_pages.height", INT, offsetof(tf_fragment_pass, tables[1].pages.height)},
};
_Static_assert(TF_COUNT(fields) == TF_PASS_UNIFORMS, "TF_PASS_UNIFORMS counts this table");

void tf_uniforms_find(const tf_gl *gl, tf_uniforms *uniforms, GLuint program)
{
    for (size_t row = 0; row < TF_COUNT(fields); row++)
        uniforms->of_pass[row] = gl->GetUniformLocation(program, fields[row].name);
    uniforms->width_log2 = gl->GetUniformLocation(program, "pages.width_log2");
    uniforms->height = gl->GetUniformLocation(program, "pages.height");
    uniforms->page = gl->GetUniformLocation(program, "page");
    uniforms->first_digit = gl->GetUniformLocation(program, "first_digit");
    uniforms->lod = gl->GetUniformLocation(program, "operand_lod");
    uniforms->constants = gl->GetUniformLocation(program, "epilogue_constants");
}

void tf_uniforms_set(const tf_gl *gl, const tf_uniforms *uniforms, const tf_schedule *schedule,
                     const tf_fragment_pass *pass)
{
    gl->Uniform1i(uniforms->width_log2, schedule->pages.width_log2);
    gl->Uniform1i(uniforms->height, schedule->pages.height);
    for (size_t row = 0; row < TF_COUNT(fields); row++) {
        const GLint location = uniforms->of_pass[row];
        const void *value = (const char *)pass + fields[row].offset;
        if (location < 0)
            continue;
        switch (fields[row].type) {
        case INT:
            gl->Uniform1iv(location, 1, value);
            break;
        case IVEC3:
            gl->Uniform3iv(location, 1, value);
            break;
        case IVEC4:
            gl->Uniform4iv(location, 1, value);
            break;
        case VEC2:
            gl->Uniform2fv(location, 1, value);
            break;
        }
    }
}
