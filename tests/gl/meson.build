foreach name : ['cache', 'objects', 'program', 'transfer']
  test(name, executable(name + '_test', name + '_test.c', dependencies: support_dep),
    env: test_env, suite: 'gl', workdir: meson.current_build_dir())
endforeach

if not egl_dep.found()
  subdir_done()
endif

es_test = executable('es_test', 'es_test.c', dependencies: support_dep)
foreach version : ['3.0', '3.2']
  test('es-' + version, es_test, env: test_env + {'MESA_GLES_VERSION_OVERRIDE': version},
    suite: 'gl')
endforeach

test('egl', executable('egl_test', 'egl_test.c', dependencies: [support_dep, egl_dep],
    link_args: '-Wl,--wrap=tf_library_symbol'),
  env: test_env + {'EGL_PLATFORM': 'surfaceless'}, suite: 'gl')

foreach name, library : {'shared': texfft_dep, 'static': internal_dep}
  test('loader-' + name,
    executable('loader_test_' + name, 'loader_test.c', export_dynamic: true,
      dependencies: [cmocka_dep, egl_dep, library]),
    env: test_env, suite: 'gl')
endforeach

test('glx', find_program('xvfb-run', required: get_option('tests'), disabler: true),
  args: ['--auto-servernum', executable('glx_test', 'glx_test.c',
    dependencies: [support_dep, dependency('x11', required: get_option('tests'), disabler: true)])],
  env: test_env, suite: ['gl', 'unsanitized'], timeout: 60)
