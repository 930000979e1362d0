// What can be asked of the page: edits, which are drawn on the next frame, and slow jobs, which
// first say that they have begun. The filter itself lives in C; `state` is a copy to draw from.

import {enableFloatTargets} from './runtime.js';
import {decode, download, pixelsOf} from './files.js';
import {hideProblem, isReady, say, setState, showProblem} from './messages.js';
import {ResultPane} from './result.js';
import {SpectrumPane} from './spectrum.js';

const PRESS = matchMedia('(pointer: coarse)').matches ? 'tap' : 'click';
const HINTS = [ // By editor_tool.
  `Drag a notch or a ring to move it, or ${PRESS} another bright dot to remove it.`,
  'Paint on the spectrum to block those frequencies.',
  'Paint on the spectrum to take back brush strokes.',
];
const FIRST_STEP = `Press Descreen, or ${PRESS} a bright dot in the spectrum.`;

// Resolves once the browser has shown what was last changed, or would have in a visible tab.
function painted() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

export class App extends EventTarget {
  constructor(runtime) {
    super();
    this.runtime = runtime;
    this.name = null; // Of the picture's file. Null until there is one.
    this.notice = ''; // Stands in for the hint, until the next edit.
    this.strength = 1; // Of descreening.
    this.frame = 0;
    this.jobs = Promise.resolve();
    runtime.check('page_start');
    this.readState();
    this.spectrum = new SpectrumPane(this);
    this.result = new ResultPane(this);

    // A phone takes the GPU's memory back from a tab that is left.
    const {canvas} = runtime.gl;
    canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault();
      runtime.call('page_stop');
      setState('starting', 'The browser has taken the GPU away. Waiting for it to come back…');
    });
    canvas.addEventListener('webglcontextrestored', () => {
      this.job('Transforming…', 'The picture could not be brought back', () => {
        enableFloatTargets(runtime.gl);
        runtime.check('page_start');
      });
    });
  }

  readState() {
    this.state = JSON.parse(this.runtime.text('page_state'));
  }

  /** Runs the work of an event, unless the page is not ready for any, and shows its failure. */
  attempt(work) {
    try {
      if (isReady() && this.name !== null) {
        work();
      }
    } catch (error) {
      showProblem('That did not work', error);
    }
  }

  /** Part of a gesture. 'page_commit' ends it, as one step to undo. */
  change(name, ...values) {
    this.runtime.check(name, ...values);
    this.readState();
    this.notice = '';
    this.redraw();
  }

  /** A whole step. */
  edit(name, ...values) {
    this.runtime.check(name, ...values);
    this.change('page_commit');
  }

  /** Shows the result, the split or what was removed, by paint_comparison. */
  compare(comparison) {
    this.result.comparison = comparison;
    this.redraw();
  }

  redraw() {
    this.frame = this.frame || requestAnimationFrame(() => {
      this.frame = 0;
      this.attempt(() => this.draw());
    });
  }

  draw() {
    const {empty, tool} = this.state;
    say(this.notice || (empty && tool === 0 ? `No filter yet. ${FIRST_STEP}` : HINTS[tool]));
    this.dispatchEvent(new Event('change'));
    this.spectrum.draw();
    this.result.draw();
  }

  /** Queues slow work. What `work` returns becomes the notice. */
  job(doing, failure, work) {
    this.jobs = this.jobs.then(async () => {
      hideProblem();
      this.spectrum.hover(null); // Its readout would cover what the job has to say.
      setState('busy', doing);
      await painted();
      try {
        if (this.runtime.gl.isContextLost()) {
          throw new Error('the browser has taken the GPU away');
        }
        this.notice = await work();
      } catch (error) {
        showProblem(failure, error);
      }
      if (!this.runtime.gl.isContextLost()) {
        this.readState();
        setState('ready');
        this.attempt(() => this.draw());
      }
    });
    return this.jobs;
  }

  async load(blob, name, isSample) {
    const {runtime} = this;
    const bitmap = await decode(blob);
    const size = {width: bitmap.width, height: bitmap.height};
    const pixels = pixelsOf(bitmap);
    const pointer = runtime.allocate(pixels.length);
    runtime.view(Uint8Array, pointer, pixels.length).set(pixels);
    runtime.check('page_open', pointer, size.width, size.height, isSample);
    this.name = name;
    this.spectrum.show(size);
    this.result.show(size);
    document.getElementById('name').textContent = `${name}  ·  ${size.width} × ${size.height}`;
  }

  open(file) {
    return this.job('Opening…', `“${file.name}” could not be opened`, async () => {
      const hadFilter = !this.state.empty;
      await this.load(file, file.name, false);
      return hadFilter ? `${FIRST_STEP} Undo brings back the last picture's filter.` : '';
    });
  }

  openSample() {
    return this.job('Opening…', 'The sample could not be opened', async () => {
      await this.load(await (await fetch('astronaut.png')).blob(), 'sample', true);
      return `This sample has interference. ${FIRST_STEP} Or open a picture of your own.`;
    });
  }

  descreen() {
    return this.job('Looking for patterns…', 'Descreening failed', () => {
      const findings = this.runtime.text('page_descreen', this.strength);
      this.runtime.check('page_commit');
      return `${findings}.`;
    });
  }

  get stem() {
    return this.name.replace(/(.)\.[^.]*$/, '$1');
  }

  savePicture() {
    return this.job('Saving…', 'The picture could not be saved', () => {
      const {runtime} = this;
      const name = `${this.stem}-filtered.png`;
      const png = runtime.make('page_png');
      download(name, 'image/png', runtime.view(Uint8Array, png, runtime.call('page_png_bytes')));
      runtime.call('free', png);
      runtime.check('page_mark_saved');
      return `Saved ${name}, an 8-bit PNG at full size.`;
    });
  }

  saveRecipe() {
    return this.job('Saving…', 'The recipe could not be saved', () => {
      const name = `${this.stem}.json`;
      download(name, 'application/json', this.runtime.text('page_recipe'));
      this.runtime.check('page_mark_saved');
      return `Saved ${name}. To use it: texfft filter IN… --out-dir DIR --recipe ${name}`;
    });
  }
}
