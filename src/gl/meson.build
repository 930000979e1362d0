library_sources += files(
  'cache.c',
  'device.c',
  'format.c',
  'functions.c',
  'headless.c',
  'lookup.c',
  'pinned.c',
  'program.c',
  'scratch.c',
  'state.c',
  'state_draw.c',
  'storage.c',
  'transfer.c',
  'trial.c',
)
library_sources += embed.process(shader_dir / 'gl' / 'storable.glsl')
