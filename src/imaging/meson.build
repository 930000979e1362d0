imaging_sources = files(
  'channels.c', 'convolve.c', 'descreen.c', 'filter.c', 'gpu.c', 'marks.c', 'mri.c', 'pass.c',
  'peaks.c', 'probe.c', 'recipe.c', 'recipe_read.c', 'recipe_write.c', 'register.c', 'repair.c',
  'resolve.c', 'scenery.c', 'screen.c', 'session.c', 'smoothing.c', 'spectrum.c', 'texels.c',
  'transform.c', 'waves.c',
)
foreach shader : [
  'accumulate.glsl', 'boundary.glsl', 'centre.glsl', 'common.glsl', 'cosine.glsl',
  'despeckle.glsl', 'fill.glsl', 'flatness.glsl', 'gain.glsl', 'kernel.glsl', 'levels.glsl',
  'load.glsl', 'locate.glsl', 'lucy_ratio.glsl', 'lucy_update.glsl', 'mean.glsl', 'moments.glsl',
  'multiply.glsl', 'outside.glsl', 'pass.comp', 'pass.frag', 'pass.vert', 'periodic.glsl',
  'phase.glsl', 'ramp.glsl', 'recentre.glsl', 'reduce.glsl', 'roughness.glsl', 'smooth.glsl',
  'store.glsl', 'unclip.glsl', 'uncosine.glsl', 'wave_local.glsl', 'wave_project.glsl',
  'wave_pull.glsl', 'wave_slope.glsl', 'wave_solve.glsl', 'wave_step.glsl', 'wave_subtract.glsl',
  'wiener.glsl', 'window.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach

imaging_deps = [internal_dep, dependency('jansson')]
imaging_dep = declare_dependency(
  link_with: static_library('imaging', imaging_sources, dependencies: imaging_deps),
  dependencies: imaging_deps)
