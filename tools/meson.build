# A program without commands adds its name here, with the name of its args_syntax, what holds that,
# and the template of its man page.
manuals = {}

subdir('common')
subdir('cli')
subdir('view')
subdir('verify')
subdir('bench')
subdir('calibrate')
subdir('examples')

man_pages = {}
if meson.can_run_host_binaries()
  foreach program, manual : manuals
    page_generator = executable('generate-' + program, 'common/arguments/generate.c',
      manual.get('sources', []),
      c_args: '-DARGS_SYNTAX=' + manual['syntax'],
      dependencies: manual['dependencies'])
    man_pages += {program: custom_target(
      input: manual['template'],
      output: program + '.1',
      command: [page_generator, '@INPUT@'],
      capture: true,
      install: true,
      install_dir: get_option('mandir') / 'man1')}
  endforeach
endif
