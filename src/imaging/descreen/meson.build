imaging_sources += files(
  'blocks.c',
  'cut.c',
  'descreen.c',
  'dither.c',
  'drift.c',
  'findings.c',
  'grain.c',
  'grid.c',
  'page.c',
  'pattern.c',
  'peaks.c',
  'resolve.c',
  'scenery.c',
  'screen.c',
  'subject.c',
  'trace.c',
  'writing.c',
)
foreach shader : [
  'block_window.glsl',
  'roughness.glsl',
  'wave_local.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
