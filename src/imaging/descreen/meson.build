imaging_sources += files(
  'descreen.c',
  'peaks.c',
  'resolve.c',
  'scenery.c',
  'screen.c',
)
foreach shader : [
  'roughness.glsl',
  'wave_local.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
