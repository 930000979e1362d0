imaging_sources = files(
  'channels.c',
  'gaps.c',
  'gpu.c',
  'pass.c',
  'texels.c',
  'transform.c',
  'values.c',
)
foreach shader : [
  'common.glsl',
  'load.glsl',
  'pass.comp',
  'pass.frag',
  'pass.vert',
  'recentre.glsl',
  'reduce.glsl',
  'store.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach

subdir('tiles')
subdir('filter')
subdir('patterns')
subdir('descreen')
subdir('restore')
subdir('register')
subdir('spectrum')

imaging_deps = [internal_dep, dependency('jansson')]
imaging_dep = declare_dependency(
  link_with: static_library('imaging', imaging_sources, dependencies: imaging_deps),
  dependencies: imaging_deps)
