imaging_sources += files(
  'register.c',
)
foreach shader : [
  'locate.glsl',
  'moments.glsl',
  'phase.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
