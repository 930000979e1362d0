cmocka_dep = dependency('cmocka', required: get_option('tests'))
if not cmocka_dep.found()
  subdir_done()
endif

egl_dep = dependency('egl', required: get_option('egl'))
test_deps = [cmocka_dep, internal_dep, declare_dependency(include_directories: '.')]
test_env = {
  'TEXFFT_ASSETS': meson.project_source_root() / 'assets',
  # Sample files made by others. Tests that read them skip when the folder is absent.
  'TEXFFT_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
  'XDG_CACHE_HOME': meson.project_build_root() / 'cache',
  # Mesa 22.3's llvmpipe can free a fence that a rasteriser thread is still signalling. With the
  # freed memory scribbled over, as it is in tests, that thread hangs. So it gets no such threads.
  'LP_NUM_THREADS': '0',
}

subdir('support')
subdir('base')
subdir('math')
subdir('gl')
subdir('api')
subdir('fragment')
subdir('compute')
subdir('io')
subdir('imaging')
subdir('common')
subdir('cli')
subdir('view')
subdir('verify')
subdir('bench')
subdir('calibrate')
subdir('examples')
subdir('python')
subdir('fuzz')
subdir('platforms')
subdir('packaging')
