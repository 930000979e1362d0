// The keys that work anywhere on the page. They are the window's.

export function connectKeys(app) {
  const pane = () =>
    (app.result.canvas.matches(':hover, :focus-visible') ? app.result : app.spectrum);
  const resize = (factor) => app.edit('page_set_radius', app.state.radius * factor);
  const keys = {
    'ctrl+o': () => document.getElementById('file').click(),
    'ctrl+s': () => app.savePicture(),
    'ctrl+shift+s': () => app.saveRecipe(),
    'ctrl+z': () => app.edit('page_undo'),
    'ctrl+y': () => app.edit('page_redo'),
    'ctrl+shift+z': () => app.edit('page_redo'),
    'd': () => app.descreen(),
    'n': () => app.edit('page_set_tool', 0),
    'b': () => app.edit('page_set_tool', 1),
    'e': () => app.edit('page_set_tool', 2),
    'l': () => app.edit('page_set_band', app.state.band ^ 1),
    'h': () => app.edit('page_set_band', app.state.band ^ 2),
    '[': () => resize(0.8),
    ']': () => resize(1.25),
    'delete': () => app.edit('page_remove_notch'),
    'backspace': () => app.edit('page_remove_notch'),
    'escape': () => {
      app.spectrum.abandon();
      app.change('page_cancel');
    },
    '+': () => pane().zoomBy(1.5),
    '=': () => pane().zoomBy(1.5),
    '-': () => pane().zoomBy(1 / 1.5),
    'f': () => pane().toggleFit(),
    '1': () => app.compare(0),
    '2': () => app.compare(1),
    '3': () => app.compare(2),
  };
  document.addEventListener('keydown', (event) => {
    const command = event.ctrlKey || event.metaKey;
    const prefix = command ? `ctrl+${event.shiftKey ? 'shift+' : ''}` : '';
    const name = prefix + event.key.toLowerCase();
    if (keys[name] && !event.altKey && (app.spectrum.gesture !== 'hold' || name === 'escape')) {
      event.preventDefault();
      app.attempt(keys[name]);
    }
  });
}
