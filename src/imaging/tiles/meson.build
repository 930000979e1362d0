imaging_sources += files(
  'blend.c',
  'planes.c',
  'rows.c',
  'strips.c',
  'tiles.c',
  'transfer.c',
)
imaging_sources += embed.process(shader_dir / 'imaging' / 'strip.glsl')
