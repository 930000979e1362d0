view_includes = include_directories('.')

# The editor, the live filter and the panes, which the web page has too.
editor_sources = files(
  'gpu/paint.c',
  'gpu/pipeline.c',
  'state/editor.c',
  'state/history.c',
  'state/readout.c',
  'state/sample.c',
)
foreach shader : [
  'lookup.glsl',
  'pane.glsl',
  'pane.vert',
  'picture.glsl',
  'spectrum.glsl',
  'stage.glsl',
]
  editor_sources += embed.process(shader_dir / 'view' / shader)
endforeach
if system == 'emscripten'
  subdir_done()
endif

# These need no window, so their tests always run.
view_parts_dep = declare_dependency(
  link_with: static_library('view_parts',
    editor_sources,
    'gpu/butterflies.c',
    'state/geometry.c',
    'state/input.c',
    'state/listing.c',
    'state/plane.c',
    dependencies: imaging_dep),
  include_directories: view_includes,
  dependencies: imaging_dep)

view_glew_dep = dependency('glew', required: get_option('view'))
view_glfw_dep = dependency('glfw3', version: '>=3.3', required: get_option('view'))
# Dear ImGui promises no stable interface, so another version counts as absent.
imgui_dep = dependency('imgui', version: ['>=1.86', '<1.87'], include_type: 'system',
  required: get_option('view'))
have_view = (view_glew_dep.found() and view_glfw_dep.found() and imgui_dep.found()
  and add_languages('cpp', native: false, required: get_option('view')))
if not have_view
  subdir_done()
endif

asset_dir = meson.project_source_root() / 'assets'
texfft_view = executable('texfft-view',
  'app.c',
  'assets.c',
  'document.c',
  'jobs.c',
  'kspace.c',
  'loop.c',
  'main.c',
  'options.c',
  'save.c',
  'ui/content.c',
  'ui/dialogs.c',
  'ui/keys.c',
  'ui/overlay.c',
  'ui/panes.c',
  'ui/screen.c',
  'ui/sidebar.c',
  'ui/ui.cpp',
  'ui/widgets.c',
  'window.c',
  embed.process(
    asset_dir / 'camera.png',
    asset_dir / 'fonts/inter-regular.otf',
    asset_dir / 'fonts/inter-semibold.otf'),
  c_args: '-DVIEW_LEAK_CHECK=@0@'.format(get_option('b_sanitize').contains('address').to_int()),
  dependencies: [view_parts_dep, picture_flags_dep, common_dep, view_glew_dep, view_glfw_dep,
    imgui_dep, cc.find_library('dl', required: false)],
  install: true)
manuals += {'texfft-view': {'syntax': 'view_syntax', 'template': files('texfft-view.1.in'),
  'sources': files('options.c'), 'dependencies': [view_parts_dep, picture_flags_dep]}}
