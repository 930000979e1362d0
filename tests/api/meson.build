sample_dep = declare_dependency(
  link_with: static_library('sample', 'sample.c', dependencies: support_dep),
  dependencies: support_dep)

spied = ['malloc', 'calloc', 'realloc', 'free', 'tf_gl_load', 'clock_gettime']
spy_args = []
foreach name : spied
  spy_args += '-Wl,--wrap=' + name
endforeach
spy_dep = declare_dependency(
  link_with: static_library('spy', 'spy.c', dependencies: support_dep), link_args: spy_args)

# Each row: a test's further sources, its further dependencies, and whether it runs on 3.3 too.
api_tests = {
  'validate': [[], [], false],
  'execute': [[], [], true],
  'faults': [[], [spy_dep], true],
  'lifetimes': [[], [spy_dep], false],
}
if egl_dep.found()
  api_tests += {'guest': [['host.c', 'disturb.c', 'snapshot.c'], [egl_dep], true]}
  epoxy_dep = dependency('epoxy', required: false)
  if epoxy_dep.found()
    test('epoxy', executable('epoxy_test', 'epoxy_test.c',
        dependencies: [cmocka_dep, texfft_dep, epoxy_dep, math_dep]),
      env: test_env, suite: 'api')
  endif
endif

foreach name, row : api_tests
  program = executable(name + '_test', name + '_test.c', row[0], dependencies: [sample_dep, row[1]])
  test(name, program, env: test_env, suite: 'api', timeout: 300)
  if row[2]
    test(name + '-gl33', program, suite: 'api', timeout: 120,
      env: test_env + {'MESA_GL_VERSION_OVERRIDE': '3.3'})
  endif
endforeach

textures_test = executable('textures_test', 'textures_test.c', dependencies: support_dep)
foreach engine : ['fragment', 'compute']
  test('textures-' + engine, textures_test, args: engine, env: test_env, suite: 'api', timeout: 120)
endforeach

# A locale that writes 0,5, which few build machines have installed. Tests find it through LOCPATH.
localedef = find_program('localedef', required: false)
if localedef.found() and import('fs').exists('/usr/share/i18n/locales/de_DE')
  comma_locale = custom_target(output: 'de_DE', build_by_default: true,
    command: [localedef, '-i', 'de_DE', '-f', 'ISO-8859-1', '@OUTPUT@'])
  test('locale', executable('locale_test', 'locale_test.c', dependencies: sample_dep),
    env: test_env + {'LOCPATH': meson.current_build_dir()}, depends: comma_locale, suite: 'api')
endif
