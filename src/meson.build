library_sources = files(
  'base/copier.c',
  'base/error.c',
  'base/pool.c',
  'base/text.c',
  'math/cosine.c',
  'math/integer.c',
  'math/lower.c',
  'math/overlap.c',
  'math/problem.c',
  'math/twiddle.c',
  'math/window.c',
)
# Each system has its own file behind base/system.h, and behind gl/native/native.h.
system = host_machine.system()
library_sources += files(
  system == 'windows' ? 'base/system_windows.c' : 'base/system_posix.c',
  'gl/native/@0@.c'.format(
    {'windows': 'wgl', 'darwin': 'cgl', 'emscripten': 'webgl'}.get(system, 'egl')))
subdir('gl')
subdir('fragment')
subdir('compute')
subdir('api')

library_includes = include_directories('.', 'include')
library_args = get_option('egl').disabled() ? ['-DTEXFFT_NO_EGL'] : []
if system == 'windows'
  library_deps = [cc.find_library('gdi32'), cc.find_library('user32')]
elif system == 'emscripten'
  library_deps = [declare_dependency(link_args: '-sMAX_WEBGL_VERSION=2')]
else
  library_deps = [cc.find_library('dl', required: false), math_dep, dependency('threads')]
endif

install_library = not get_option('wheel') and not meson.is_subproject()
library_settings = {
  'include_directories': library_includes,
  'dependencies': library_deps,
  'gnu_symbol_visibility': 'hidden',
  'install': install_library,
  # Files reuse the names of their static functions.
  'override_options': ['unity=off'],
}
if system == 'emscripten'
  static_texfft = static_library('texfft', library_sources, kwargs: library_settings)
  libtexfft = static_texfft
elif system == 'windows'
  # The DLL's objects export their functions, which a program that links statically must not.
  static_texfft = static_library('texfft', library_sources, kwargs: library_settings)
  libtexfft = shared_library('texfft', library_sources,
    c_args: '-DTEXFFT_BUILDING_DLL',
    kwargs: library_settings)
else
  export_args = cc.get_supported_link_arguments(
    '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map')
  libtexfft = both_libraries('texfft', library_sources,
    c_args: library_args,
    link_args: export_args,
    link_depends: 'exports.map',
    version: meson.project_version(),
    kwargs: library_settings)
  static_texfft = libtexfft.get_static_lib()
endif
if install_library
  install_headers('include/texfft.h')
endif

# The public library, as its users see it. A subproject installs no shared library, so it is linked
# into its host.
link_statically = meson.is_subproject() or get_option('default_library') == 'static'
texfft_dep = declare_dependency(
  link_with: link_statically ? static_texfft : libtexfft,
  include_directories: 'include')
meson.override_dependency('texfft', texfft_dep)

# The same code with its inner layers visible, for the programs and the tests.
internal_dep = declare_dependency(
  link_with: static_texfft,
  include_directories: library_includes,
  dependencies: library_deps)
