imaging_sources += files(
  'correlate.c',
  'frame.c',
  'register.c',
)
foreach shader : [
  'frame_blur.glsl',
  'frame_sums.glsl',
  'frame_weights.glsl',
  'frame_window.glsl',
  'locate.glsl',
  'masked_centre.glsl',
  'masked_score.glsl',
  'masked_term.glsl',
  'moments.glsl',
  'phase.glsl',
]
  imaging_sources += embed.process(shader_dir / 'imaging' / shader)
endforeach
