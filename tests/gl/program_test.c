/* Shader programs: their prologue, their sharing, their compiling side by side, and their dump. */
#include "base/system.h"
#include "gl/glsl.h"
#include "gl/program.h"
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static const char vertex[] = "void main() { gl_Position = vec4(0); }\n";
static const char red[] = "out vec4 c;\nvoid main() { c = vec4(1, 0, 0, 1); }\n";
static const char grey[] = "out vec4 c;\nvoid main() { c = vec4(0.5); }\n";
static const char broken[] = "out vec4 c;\nvoid main() { c = missing; }\n";

static void extensions_come_between_the_version_and_the_precisions(void **state)
{
    (void)state;
    static const char body[] = "#extension A : enable\n#extension B : enable\nvoid main() {}\n";
    tf_text desktop = {0}, es = {0};
    tf_glsl_complete(&desktop, false, TF_COMPUTE_SHADER, body);
    tf_glsl_complete(&es, true, TF_COMPUTE_SHADER, body);
    assert_string_equal(desktop.data + strlen("#version 430 core\n"), body);
    assert_ptr_equal(strstr(es.data, "#version 310 es\n#extension A : enable\n"
                                     "#extension B : enable\nprecision highp float;\n"),
                     es.data);
    tf_text_free(&desktop);
    tf_text_free(&es);
}

static void equal_sources_share_a_program(void **state)
{
    tf_device *device = tf_context_device(*state);
    GLuint first = 0;
    GLuint second = 0;
    GLuint other = 0;
    assert_ok(tf_program_acquire(device, (tf_sources){vertex, red, NULL}, &first));
    assert_ok(tf_program_acquire(device, (tf_sources){vertex, grey, NULL}, &other));
    assert_ok(tf_program_acquire(device, (tf_sources){vertex, red, NULL}, &second));
    assert_int_equal(first, second);
    assert_int_not_equal(first, other);
    tf_program_release(device, first);
    assert_true(glIsProgram(second));
    tf_program_release(device, second);
    assert_false(glIsProgram(second));
    assert_true(glIsProgram(other));
    tf_program_release(device, other);
}

static void a_failed_compile_shows_numbered_source(void **state)
{
    unsetenv("TEXFFT_DUMP_SHADERS"); /* This shader is meant to be invalid. */
    tf_text source = {0};
    tf_text_add(&source, "#version 330 core\n");
    for (int line = 2; line < 900; line++)
        tf_text_printf(&source, "const int line_%d = %s;\n", line, line == 700 ? "missing" : "0");
    GLuint program = 1;
    assert_refused(tf_program_acquire(tf_context_device(*state),
                                      (tf_sources){vertex, source.data, NULL}, &program),
                   TEXFFT_ERROR_DRIVER, " 700  const int line_700 = missing;");
    assert_int_equal(program, 0);
    tf_text_free(&source);
}

static tf_gl real;
static int questions;

static void count_question(GLuint program, GLenum name, GLint *value)
{
    questions++;
    real.GetProgramiv(program, name, value);
}

static void started_programs_are_not_waited_for_and_fail_alone(void **state)
{
    unsetenv("TEXFFT_DUMP_SHADERS"); /* One shader is meant to be invalid. */
    tf_device *device = tf_context_device(*state);
    const char *const fragments[] = {red, broken, grey, broken, red};
    GLuint programs[5];
    real = device->gl;
    device->gl.GetProgramiv = device->gl.GetShaderiv = count_question;
    for (size_t i = 0; i < 5; i++)
        assert_ok(tf_program_start(device, (tf_sources){vertex, fragments[i], NULL}, &programs[i]));
    device->gl = real;
    assert_int_equal(questions, 0);

    const GLuint rejected = programs[1];
    for (size_t i = 0; i < 5; i++) {
        const texfft_status status = tf_program_finish(device, &programs[i]);
        if (fragments[i] == broken)
            assert_refused(status, TEXFFT_ERROR_DRIVER, "c = missing;");
        else
            assert_ok(status);
        assert_int_equal(programs[i] == 0, fragments[i] == broken);
    }
    assert_false(glIsProgram(rejected));
    for (size_t i = 0; i < 5; i++)
        tf_program_release(device, programs[i]);
    assert_null(device->programs);
}

static void take_source(void *sources, tf_file_facts file)
{
    tf_text path = {0};
    tf_text_printf(&path, "dumped/%s", file.name);
    size_t bytes = 0;
    char *source = tf_file_read(path.data, 1000, &bytes);
    tf_text_add(sources, strrchr(file.name, '.'));
    tf_text_append(sources, source, bytes);
    tf_file_delete(path.data);
    tf_text_free(&path);
    free(source);
}

static void sources_are_dumped_as_the_driver_gets_them(void **state)
{
    GLuint program = 0;
    tf_text sources = {0};
    setenv("TEXFFT_DUMP_SHADERS", "dumped", 1);
    assert_ok(
        tf_program_acquire(tf_context_device(*state), (tf_sources){vertex, red, NULL}, &program));
    unsetenv("TEXFFT_DUMP_SHADERS");
    tf_folder_visit("dumped", take_source, &sources);
    assert_non_null(strstr(sources.data, ".vert#version 330 core\nvoid main()"));
    assert_non_null(strstr(sources.data, ".frag#version 330 core\nout vec4 c;"));
    tf_program_release(tf_context_device(*state), program);
    tf_text_free(&sources);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_come_between_the_version_and_the_precisions),
        cmocka_unit_test(equal_sources_share_a_program),
        cmocka_unit_test(a_failed_compile_shows_numbered_source),
        cmocka_unit_test(started_programs_are_not_waited_for_and_fail_alone),
        cmocka_unit_test(sources_are_dumped_as_the_driver_gets_them),
    };
    return cmocka_run_group_tests(tests, support_setup, support_teardown);
}
