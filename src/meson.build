library_sources = files(
  'base/copier.c',
  'base/error.c',
  'base/parallel.c',
  'base/system_posix.c',
  'base/text.c',
  'math/cosine.c',
  'math/integer.c',
  'math/lower.c',
  'math/overlap.c',
  'math/problem.c',
  'math/twiddle.c',
  'math/window.c',
)
subdir('gl')
subdir('fragment')
subdir('compute')
subdir('api')

library_includes = include_directories('.', 'include')
library_deps = [cc.find_library('dl', required: false), math_dep, threads_dep]

export_args = cc.get_supported_link_arguments(
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map')

install_library = not get_option('wheel')
libtexfft = both_libraries('texfft', library_sources,
  c_args: get_option('egl').disabled() ? ['-DTEXFFT_NO_EGL'] : [],
  include_directories: library_includes,
  dependencies: library_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: export_args,
  link_depends: 'exports.map',
  version: meson.project_version(),
  install: install_library)
if install_library
  install_headers('include/texfft.h')
  import('pkgconfig').generate(libtexfft,
    description: 'Fast Fourier transforms inside an OpenGL context')
endif

# The public library, as its users see it.
texfft_dep = declare_dependency(
  link_with: get_option('default_library') == 'static' ? libtexfft.get_static_lib() : libtexfft,
  include_directories: 'include')
meson.override_dependency('texfft', texfft_dep)

# The same code with its inner layers visible, for the programs and the tests.
internal_dep = declare_dependency(
  link_with: libtexfft.get_static_lib(),
  include_directories: library_includes,
  dependencies: library_deps)
