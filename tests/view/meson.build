foreach name : ['editor', 'paint', 'state']
  test('view-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name),
      dependencies: [support_dep, view_parts_dep]),
    env: test_env,
    suite: 'view')
endforeach

if not have_view
  subdir_done()
endif

foreach candidate : ['python3', '/usr/bin/python3']
  view_python = import('python').find_installation(candidate, modules: ['numpy', 'PIL', 'astropy', 'tifffile'],
    required: false)
  if view_python.found()
    break
  endif
endforeach
x11_dep = dependency('x11', required: false)
if not (view_python.found() and x11_dep.found() and find_program('Xvfb', required: false).found()
    and find_program('xdotool', required: false).found())
  assert(not get_option('tests').enabled(),
    'The tests of texfft-view need Xlib, Xvfb, xdotool, and NumPy, Pillow, Astropy and tifffile.')
  subdir_done()
endif

test('view-window', view_python,
  args: ['-B', files('test_window.py'), texfft_view, texfft_cli,
    executable('desktop', 'desktop.c', dependencies: x11_dep)],
  depends: man_pages['texfft-view'],
  env: test_env,
  suite: 'view',
  timeout: 300)
