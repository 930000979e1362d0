library_sources += files(
  'cache.c',
  'device.c',
  'exposure.c',
  'format.c',
  'functions.c',
  'headless.c',
  'lookup.c',
  'pinned.c',
  'program.c',
  'scratch.c',
  'stand_in.c',
  'state.c',
  'state_draw.c',
  'storage.c',
  'texture.c',
  'transfer.c',
  'trial.c',
)
foreach name : ['cover.vert', 'stand_in.frag', 'storable.glsl']
  library_sources += embed.process(shader_dir / 'gl' / name)
endforeach
