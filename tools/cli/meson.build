# The program without its main(), for the tests and the manual's generator.
cli_dep = declare_dependency(
  link_with: static_library('cli',
    'arrays/narrow.c',
    'arrays/rearrange.c',
    'arrays/steps.c',
    'arrays/tone.c',
    'arrays/transform.c',
    'batch/batch.c',
    'batch/clash.c',
    'batch/jobs.c',
    'batch/pipeline.c',
    'command.c',
    'commands/convolve.c',
    'commands/deconvolve.c',
    'commands/descreen.c',
    'commands/fft.c',
    'commands/filter.c',
    'commands/ifft.c',
    'commands/info.c',
    'commands/mri.c',
    'commands/peak.c',
    'commands/register.c',
    'commands/spectrum.c',
    'commands/tune.c',
    'console.c',
    'files.c',
    'forgotten.c',
    'kernel.c',
    'options.c',
    'pages.c',
    'session.c',
    dependencies: [picture_flags_dep, common_dep]),
  include_directories: '.',
  dependencies: [picture_flags_dep, common_dep])

texfft_cli = executable('texfft', 'main.c', dependencies: cli_dep, install: true)

if meson.can_run_host_binaries()
  generate_manual = executable('generate-manual', 'manual/generate.c', dependencies: cli_dep)
  texfft_man_page = custom_target(
    input: 'manual/texfft.1.in',
    output: 'texfft.1',
    command: [generate_manual, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1')
  # bash-completion loads COMMAND.bash as well as COMMAND, which is the program's own name here.
  texfft_completion = custom_target(
    input: 'manual/completion.bash',
    output: 'texfft.bash',
    command: [generate_manual, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('datadir') / 'bash-completion' / 'completions')
endif
