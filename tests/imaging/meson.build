imaging_test_deps = [support_dep, imaging_dep]
foreach name : ['recipe', 'session']
  test('imaging-' + name,
    executable('test_' + name, 'test_' + name + '.c',
      c_args: '-DRECIPE_V1="@0@"'.format(meson.current_source_dir() / 'recipe-v1.json'),
      dependencies: imaging_test_deps),
    env: test_env, suite: 'imaging', timeout: 120)
endforeach

# The distribution's Python may have the reference libraries when the user's own does not.
foreach candidate : ['python3', '/usr/bin/python3']
  imaging_python = import('python').find_installation(candidate,
    modules: ['numpy', 'PIL', 'scipy', 'skimage'],
    required: false)
  if imaging_python.found()
    break
  endif
endforeach
if not imaging_python.found()
  assert(not get_option('tests').enabled(),
    'The imaging tests need Python with NumPy, Pillow, SciPy and scikit-image.')
  subdir_done()
endif

imaging_driver = executable('imaging-driver', 'driver.c', dependencies: imaging_test_deps)

# A test's name, the driver's argument, and what it runs. Both engines share the operations, so a few
# cases are enough for each wrapper.
each_wrapper = ['test_filter.Pixels', 'test_filter.Gains.test_mask_picture',
  'test_filter.Gains.test_smoothing_shares_edges_between_colours',
  'test_convolve.Wiener.test_matches_scikit_image',
  'test_convolve.Lucy.test_wrap_is_the_textbook_iteration',
  'test_volumes.Deconvolve.test_lucy_is_the_circular_loop',
  'test_measured.Lucy.test_missing_samples_carry_no_weight',
  'test_pages.Screens.test_two_screens_that_touch',
  'test_pages.Grain.test_error_diffusion_and_the_next_page',
  'test_pages.Waves.test_a_photograph_of_a_screen_and_the_next',
  'test_spectrum.Spectrum.test_each_part_is_centred_as_numpy']
foreach case : [
  ['filter', '', ['test_filter']],
  ['stored', '', ['test_stored']],
  ['stripes', '', ['test_stripes']],
  ['values', '', ['test_values']],
  ['convolve', '', ['test_convolve']],
  ['measured', '', ['test_measured']],
  ['volumes', '', ['test_volumes']],
  ['tiles', '', ['test_tiles']],
  ['register', '', ['test_register']],
  ['spectrum', '', ['test_spectrum']],
  ['descreen', '', ['test_descreen']],
  ['pages', '', ['test_pages']],
  ['opengl-3.3', '3.3', each_wrapper],
  ['compute', 'compute', each_wrapper],
]
  test('imaging-' + case[0], imaging_python,
    args: ['-B', '-m', 'unittest', case[2]],
    workdir: meson.current_source_dir(),
    depends: imaging_driver,
    env: test_env + {'IMAGING_DRIVER': imaging_driver.full_path(), 'IMAGING_GL': case[1]},
    suite: 'imaging', timeout: 300)
endforeach

run_target('imaging-quality',
  command: [imaging_python, '-B', files('measure.py')],
  depends: imaging_driver,
  env: test_env + {'IMAGING_DRIVER': imaging_driver.full_path()})
