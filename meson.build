project('texfft', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')
add_project_arguments(
  host_machine.system() == 'windows' ? '-D_USE_MATH_DEFINES' : '-D_XOPEN_SOURCE=700',
  '-DGLEW_NO_GLU',
  '-DTEXFFT_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wformat=2',
    '-Wundef', '-Wvla', '-Wwrite-strings'),
  language: 'c')
if host_machine.system() == 'windows'
  # MinGW's isinf and isnan convert their argument in branches that are not taken.
  add_project_arguments(cc.get_supported_arguments('-Wno-float-conversion'), language: 'c')
endif

math_dep = cc.find_library('m', required: false)

# embed.process('a.glsl') makes "a.glsl.h", which defines embedded_a_glsl[].
embed = generator(executable('embed', 'tools/embed/embed.c', native: true),
  output: '@PLAINNAME@.h',
  arguments: ['@INPUT@', '@OUTPUT@', '@PLAINNAME@'])
shader_dir = meson.current_source_dir() / 'shaders'

subdir('src')
if install_library
  subdir('packaging')
endif

# A wheel is the Python package alone. As a subproject, and for Windows and macOS, texfft is the
# library alone.
if get_option('wheel')
  subdir('src/imaging')
  subdir('src/python')
elif get_option('programs') and not meson.is_subproject() and system == 'emscripten'
  subdir('src/imaging')
  subdir('src/web')
  subdir('tools/view')
  subdir('tools/web')
elif get_option('programs') and not meson.is_subproject() and system not in ['windows', 'darwin']
  subdir('src/io')
  subdir('src/imaging')
  subdir('src/python')
  subdir('tools')
  subdir('tests')
endif
