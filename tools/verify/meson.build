# Cases as lines of words. The benchmark reads them too, so this part needs no FFTW.
case_dep = declare_dependency(
  link_with: static_library('case', 'case.c', 'layout.c', 'number.c', 'values.c',
    dependencies: common_dep))

fftw_deps = [
  dependency('fftw3', required: get_option('fftw')),
  dependency('fftw3l', required: get_option('fftw')),
  cc.find_library('fftw3_threads', required: get_option('fftw')),
]
foreach part : fftw_deps
  if not part.found()
    # Tests that depend on the checker are left out with it.
    verify_dep = disabler()
    texfft_verify = disabler()
    subdir_done()
  endif
endforeach

# The checker, for the program and for tests: see check.h.
verify_dep = declare_dependency(
  link_with: static_library('verify',
    'check.c', 'draw.c', 'fixed.c', 'laws.c', 'object.c', 'reference.c', 'rig.c', 'suite.c',
    'sweep.c',
    dependencies: [common_dep, case_dep, fftw_deps]),
  dependencies: [common_dep, case_dep, fftw_deps])

texfft_verify = executable('texfft-verify', 'main.c', 'options.c', 'report.c',
  dependencies: [verify_dep, arguments_dep],
  install: true)
manuals += {'texfft-verify': {'syntax': 'verify_syntax', 'template': files('texfft-verify.1.in'),
  'sources': files('options.c'), 'dependencies': [case_dep, arguments_dep]}}
