imaging_sources += files(
  'convolve.c',
)
foreach shader : [
  'fill.glsl',
  'kernel.glsl',
  'lucy_ratio.glsl',
  'lucy_update.glsl',
  'outside.glsl',
  'ramp.glsl',
  'wiener.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
