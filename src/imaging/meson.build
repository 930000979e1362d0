imaging_sources = files(
  'channels.c',
  'describe.c',
  'gaps.c',
  'gpu.c',
  'pass.c',
  'texels.c',
  'transform.c',
  'tune.c',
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

# Only the reading of recipes needs Jansson. The Python package can do without, and the web page
# only writes them.
jansson_dep = (host_machine.system() == 'emscripten' ? dependency('', required: false)
  : dependency('jansson', required: not get_option('wheel')))
if jansson_dep.found()
  imaging_sources += files('filter/recipe_read.c')
endif

imaging_deps = [internal_dep, jansson_dep]
imaging_dep = declare_dependency(
  link_with: static_library('imaging', imaging_sources, dependencies: imaging_deps,
    # Vectorised row loops at -O2, as in io/.
    c_args: cc.get_supported_arguments('-fvect-cost-model=cheap')),
  dependencies: imaging_deps)
