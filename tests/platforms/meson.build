if not have_headless
  subdir_done()
endif

# With no desktop OpenGL 3.3, a headless context falls back to ES.
es_30 = {'MESA_GL_VERSION_OVERRIDE': '2.1', 'MESA_GLES_VERSION_OVERRIDE': '3.0'}
es_31 = es_30 + {'MESA_GLES_VERSION_OVERRIDE': '3.1'}
softpipe = {'GALLIUM_DRIVER': 'softpipe', 'LIBGL_ALWAYS_SOFTWARE': '1'}
zink = softpipe + {'GALLIUM_DRIVER': 'zink'}

# packaging/test_systems.py builds this program for other systems too.
portable = executable('portable', 'portable.c', dependencies: internal_dep)
foreach name, driver : {'es-3.0': es_30, 'gl-4.1': {'MESA_GL_VERSION_OVERRIDE': '4.1FC'}}
  test(name, portable, args: meson.current_build_dir() / name,
    env: test_env + driver, suite: 'platforms', timeout: 180)
endforeach

# Each row: the suite, the driver as the verifier names it, its environment, and the cases.
random_cases = ['--random', '12', '--low-limits', '--max-values', '512']
foreach name, row : {
  'ES 3.0': ['es', 'OpenGL ES 3.0', es_30, ['--engine', 'fragment']],
  'ES 3.0, random': ['es', 'OpenGL ES 3.0', es_30, ['--engine', 'fragment'] + random_cases],
  'ES 3.1': ['es', 'OpenGL ES 3.1', es_31, ['--engine', 'compute']],
  'ES 3.1, random': ['es', 'OpenGL ES 3.1', es_31, random_cases],
  'softpipe': ['softpipe', 'softpipe', softpipe, ['--engine', 'fragment']],
  'softpipe, random': ['softpipe', 'softpipe', softpipe, random_cases],
  'zink': ['zink', 'zink', zink, ['--quick']],
  'zink, random': ['zink', 'zink', zink, random_cases],
}
  test(name, find_program('python3'),
    args: ['-B', files('on_driver.py'), row[1], texfft_verify, row[3]],
    env: test_env + row[2], suite: [row[0], 'unsanitized'], timeout: 600)
endforeach

# The picture code, on the ES that WebGL 2 has.
if is_variable('imaging_driver')
  test('ES 3.0, pictures', imaging_python, args: ['-B', '-m', 'unittest', each_wrapper, 'test_register'],
    workdir: meson.project_source_root() / 'tests/imaging',
    depends: imaging_driver,
    env: test_env + es_30 + {'IMAGING_DRIVER': imaging_driver.full_path()},
    suite: ['es', 'unsanitized'], timeout: 300)
endif
