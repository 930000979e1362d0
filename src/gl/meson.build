library_sources += files(
  'attach.c',
  'cache.c',
  'capabilities.c',
  'device.c',
  'exposure.c',
  'format.c',
  'functions.c',
  'glsl.c',
  'headless.c',
  'pinned.c',
  'pixels.c',
  'probe.c',
  'program.c',
  'scratch.c',
  'stand_in.c',
  'state.c',
  'storage.c',
  'texture.c',
  'transfer.c',
  'trial.c',
  'tuner.c',
)
foreach name : ['cover.vert', 'stand_in.frag', 'storable.glsl']
  library_sources += embed.process(shader_dir / 'gl' / name)
endforeach
