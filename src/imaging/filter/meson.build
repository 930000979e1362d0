imaging_sources += files(
  'destripe.c',
  'filter.c',
  'large.c',
  'large_gains.c',
  'marks.c',
  'recipe.c',
  'recipe_patterns.c',
  'recipe_write.c',
  'repair.c',
  'session.c',
  'smoothing.c',
  'waves.c',
)
foreach shader : [
  'cosine_gain.glsl',
  'despeckle.glsl',
  'flatness.glsl',
  'gain.glsl',
  'mean.glsl',
  'multiply.glsl',
  'smooth.glsl',
  'steer.glsl',
  'tensor.glsl',
  'unclip.glsl',
  'wave_project.glsl',
  'wave_pull.glsl',
  'wave_slope.glsl',
  'wave_solve.glsl',
  'wave_step.glsl',
  'wave_subtract.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
