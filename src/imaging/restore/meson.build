imaging_sources += files(
  'border.c',
  'convolve.c',
  'floor.c',
  'job.c',
  'lucy.c',
  'mri.c',
  'range.c',
  'shift.c',
  'taps.c',
  'wiener.c',
)
foreach shader : [
  'centre.glsl',
  'kernel.glsl',
  'lucy_bright.glsl',
  'lucy_freeze.glsl',
  'lucy_observed.glsl',
  'lucy_part.glsl',
  'lucy_start.glsl',
  'lucy_store.glsl',
  'outside.glsl',
  'ramp.glsl',
  'tail.glsl',
  'wiener.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
