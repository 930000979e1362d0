# The package is laid out in the build folder too, so that src/python there can go on PYTHONPATH.
bridge_sources = files(
  'bridge/device.c',
  'bridge/mirror.c',
  'bridge/picture.c',
  'bridge/plan.c',
  'bridge/process.c',
)
recipe_sources = files('bridge/recipe.c')
subdir('texfft')
