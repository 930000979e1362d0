imaging_sources += files(
  'bands.c',
  'blur.c',
  'lines.c',
  'patterns.c',
  'screens.c',
)
foreach shader : [
  'band_drift.glsl',
  'band_project.glsl',
  'band_steer.glsl',
  'band_subtract.glsl',
  'band_tune.glsl',
  'band_weights.glsl',
  'blur.glsl',
  'grain_cells.glsl',
  'grain_share.glsl',
  'screen_add.glsl',
  'screen_blend.glsl',
  'screen_cells.glsl',
  'screen_close.glsl',
  'screen_cover.glsl',
  'screen_share.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
