imaging_sources += files(
  'blend.c',
  'planes.c',
  'rows.c',
  'strips.c',
  'tiles.c',
  'transfer.c',
)
foreach shader : ['clear.glsl', 'strip.glsl']
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
