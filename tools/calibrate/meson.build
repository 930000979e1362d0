calibrate_dep = declare_dependency(
  link_with: static_library('calibrate', 'fit.c', 'sample.c', dependencies: [common_dep, case_dep]),
  dependencies: [common_dep, case_dep])

texfft_calibrate = executable('texfft-calibrate', 'main.c', 'options.c',
  dependencies: [calibrate_dep, arguments_dep],
  install: true)
manuals += {'texfft-calibrate': {'syntax': 'calibrate_syntax',
  'template': files('texfft-calibrate.1.in'), 'sources': files('options.c'),
  'dependencies': arguments_dep}}
