library_sources += files(
  'choose.c',
  'compute.c',
  'runner.c',
  'codegen/access.c',
  'codegen/butterfly.c',
  'codegen/exchange.c',
  'codegen/kernel.c',
  'codegen/place.c',
  'codegen/port.c',
  'codegen/table.c',
  'codegen/template.c',
  'codegen/writer.c',
  'plan/cost.c',
  'plan/instructions.c',
  'plan/outline.c',
  'plan/pass.c',
  'plan/phases.c',
  'plan/radices.c',
  'plan/search.c',
  'plan/shape.c',
  'plan/slice.c',
  'plan/storage.c',
  'plan/traffic.c',
  'plan/view.c',
)
foreach name : ['buffer', 'chirp', 'complex', 'cosine', 'pair', 'port', 'real', 'texture']
  library_sources += embed.process(shader_dir / 'compute' / name + '.glsl')
endforeach
