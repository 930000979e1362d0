imaging_sources += files(
  'probe.c',
  'spectrum.c',
)
foreach shader : [
  'accumulate.glsl',
  'boundary.glsl',
  'levels.glsl',
  'pedestal.glsl',
  'periodic.glsl',
  'window.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
