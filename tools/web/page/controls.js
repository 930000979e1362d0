// The buttons and sliders: what each asks for, and keeping them in step with the filter.

const byId = (id) => document.getElementById(id);
const named = (name) => [...document.getElementsByName(name)];
const DIRECTIONS = ['horizontal', 'vertical']; // As imaging_direction.

// A slider holds the logarithm of its value, and a whole drag is one step.
function connectSlider(app, slider, change) {
  slider.addEventListener('input', () => app.attempt(() => change(10 ** slider.valueAsNumber)));
  slider.addEventListener('change', () => app.attempt(() => app.change('page_commit')));
}

function showSlider(slider, value, text) {
  slider.value = Math.log10(value);
  slider.setAttribute('aria-valuetext', text);
  slider.parentElement.querySelector('output').textContent = text;
}

// The rows are kept, so that one that is being dragged stays in the hand.
function showRings(app, rings, areLocal) {
  const passes = app.state.recipe.passes.map((pass, index) => ({...pass, index}))
    .filter(({screen}) => Boolean(screen) === areLocal);
  while (rings.children.length > passes.length) {
    rings.lastElementChild.remove();
  }
  while (rings.children.length < passes.length) {
    const row = byId('ring').content.firstElementChild.cloneNode(true);
    connectSlider(app, row.querySelector('input'),
      (cutoff) => app.change('page_set_cutoff', Number(row.dataset.pass), cutoff));
    rings.append(row);
  }
  passes.forEach(({kind, cutoff, screen, index}, place) => {
    const row = rings.children[place];
    const name = kind === 'lowpass' ? 'Low-pass' : 'High-pass';
    row.dataset.pass = index;
    row.querySelector('span').textContent = screen ? `Screen ${screen}` : name;
    showSlider(row.querySelector('input'), cutoff,
      `${cutoff.toPrecision(3)} (${(1 / cutoff).toFixed(1)} px)`);
  });
}

function showState(app) {
  const {state} = app;
  for (const [id, name, key] of [['undo', 'Undo', 'Z'], ['redo', 'Redo', 'Y']]) {
    byId(id).disabled = !state[id];
    byId(id).title = `${name}: ${state[id] || 'nothing'} (Ctrl+${key})`;
  }
  byId('clear').disabled = state.empty;
  byId('remove').hidden = state.selected < 0;
  named('band')[state.band].checked = true;
  named('tool')[state.tool].checked = true;
  named('comparison')[app.result.comparison].checked = true;
  named('stripes').forEach((box, index) => {
    box.checked = ['both', DIRECTIONS[index]].includes(state.recipe.destripe);
  });
  showSlider(byId('radius'), state.radius, state.radius.toFixed(4));
  showRings(app, byId('rings'), false);
  showRings(app, byId('local-rings'), true);
  byId('local').hidden = !state.patterns;
  byId('patterns').textContent = state.patterns;
  byId('everywhere').disabled = !state.recipe.screens;
}

function connectFiles(app) {
  const openFirst = (files) => files.length > 0 && app.open(files[0]);
  byId('open').addEventListener('click', () => byId('file').click());
  byId('file').addEventListener('change', ({target}) => {
    openFirst(target.files);
    target.value = ''; // So that the same file can be chosen again.
  });
  document.addEventListener('paste', (event) => openFirst(event.clipboardData.files));
  document.addEventListener('dragover', (event) => {
    event.preventDefault();
    document.body.classList.toggle('dropping', event.dataTransfer.types.includes('Files'));
  });
  document.addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  document.addEventListener('drop', (event) => {
    event.preventDefault();
    document.body.classList.remove('dropping');
    openFirst(event.dataTransfer.files);
  });
  addEventListener('beforeunload', (event) => {
    if (app.state.unsaved && app.name !== 'sample') {
      event.preventDefault();
    }
  });
}

export function connectControls(app) {
  const buttons = {
    'descreen': () => app.descreen(),
    'save': () => app.savePicture(),
    'save-recipe': () => app.saveRecipe(),
    'sample': () => app.openSample(),
    'undo': () => app.edit('page_undo'),
    'redo': () => app.edit('page_redo'),
    'remove': () => app.edit('page_remove_notch'),
    'everywhere': () => app.edit('page_filter_everywhere'),
    'remove-patterns': () => app.edit('page_remove_patterns'),
    'clear': () => app.edit('page_clear'),
  };
  for (const [id, act] of Object.entries(buttons)) {
    byId(id).addEventListener('click', () => app.attempt(act));
  }
  const choices = {
    band: (value) => app.edit('page_set_band', value),
    tool: (value) => app.edit('page_set_tool', value),
    stripes: (value, checked) => app.edit('page_set_stripes', value, checked),
    comparison: (value) => app.compare(value),
  };
  for (const [name, act] of Object.entries(choices)) {
    named(name).forEach((input) => input.addEventListener('change',
      () => app.attempt(() => act(Number(input.value), input.checked))));
  }
  connectSlider(app, byId('radius'), (radius) => app.change('page_set_radius', radius));
  byId('strength').addEventListener('input', ({target}) => {
    app.strength = target.valueAsNumber;
    target.parentElement.querySelector('output').textContent = target.value;
  });
  byId('more').addEventListener('click', ({target}) => {
    target.setAttribute('aria-expanded', target.getAttribute('aria-expanded') !== 'true');
  });
  connectFiles(app);
  app.addEventListener('change', () => showState(app));
}
