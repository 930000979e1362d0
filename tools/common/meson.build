# Without EGL, the programs take their context from a hidden window.
have_headless = get_option('egl').allowed()
hidden_window_dep = have_headless ? [] : dependency('glfw3')

opengl_dep = dependency('gl')

common_includes = include_directories('..')
common_dep = declare_dependency(
  link_with: static_library('common', 'gpu.c', 'print.c',
    c_args: '-DCOMMON_HIDDEN_WINDOW=@0@'.format((not have_headless).to_int()),
    include_directories: common_includes,
    dependencies: [internal_dep, hidden_window_dep]),
  include_directories: common_includes,
  dependencies: [internal_dep, opengl_dep, hidden_window_dep])

# The argument parser and manual generator of every program.
arguments_dep = declare_dependency(
  link_with: static_library('arguments',
    'arguments/help.c',
    'arguments/manual.c',
    'arguments/nearest.c',
    'arguments/parse.c',
    'arguments/program.c',
    'arguments/value.c',
    dependencies: common_dep),
  dependencies: common_dep)

# The flags, and the reading of k-space, that the picture commands and the window share.
picture_flags_dep = declare_dependency(
  link_with: static_library('picture_flags', 'arguments/options.c', 'arguments/recipe.c',
    'kspace.c',
    dependencies: [arguments_dep, imaging_dep, io_dep]),
  dependencies: [arguments_dep, imaging_dep, io_dep])
