imaging_sources += files(
  'planes.c',
  'rows.c',
  'tiles.c',
)
imaging_sources += embed.process(shader_dir / 'imaging' / 'strip.glsl')
