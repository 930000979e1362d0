# test_platforms.py builds this program for other systems. Here it runs on OpenGL ES.
portable = executable('portable', 'portable.c', dependencies: internal_dep)
if have_headless
  foreach version : ['3.0', '3.1']
    test('es-' + version, portable,
      args: meson.current_build_dir() / 'cache-' + version,
      # With no desktop OpenGL 3.3, a headless context falls back to ES.
      env: test_env + {'MESA_GL_VERSION_OVERRIDE': '2.1', 'MESA_GLES_VERSION_OVERRIDE': version},
      suite: 'platforms', timeout: 180)
  endforeach
endif
