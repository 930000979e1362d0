stb_dir = dependency('stb', native: true).get_variable(pkgconfig: 'includedir')

executable('page-core', 'edits.c', 'page.c', editor_sources,
  include_directories: view_includes,
  c_args: ['-isystem', stb_dir],
  dependencies: imaging_dep,
  link_args: web_link_args)
