view_dir = '..' / 'view'
stb_dir = dependency('stb', native: true).get_variable(pkgconfig: 'includedir')

executable('page-core',
  'edits.c',
  'page.c',
  view_dir / 'gpu/paint.c',
  view_dir / 'gpu/pipeline.c',
  view_dir / 'state/editor.c',
  view_dir / 'state/history.c',
  view_dir / 'state/readout.c',
  view_dir / 'state/sample.c',
  embed.process(
    shader_dir / 'view/lookup.glsl',
    shader_dir / 'view/pane.glsl',
    shader_dir / 'view/pane.vert',
    shader_dir / 'view/picture.glsl',
    shader_dir / 'view/spectrum.glsl',
    shader_dir / 'view/stage.glsl'),
  include_directories: view_dir,
  c_args: ['-isystem', stb_dir],
  dependencies: imaging_dep,
  link_args: web_link_args)
