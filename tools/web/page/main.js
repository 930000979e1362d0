// Starts the page, or says why this browser cannot run it.

import instantiate from './page-core.js';
import {Runtime, createContext} from './runtime.js';
import {App} from './app.js';
import {connectControls} from './controls.js';
import {connectKeys} from './keys.js';
import {setState, showProblem} from './messages.js';

async function start() {
  if (!self.WebAssembly) {
    throw new Error('this browser has no WebAssembly, or has it switched off');
  }
  const app = new App(await Runtime.start(instantiate, createContext()));
  connectControls(app);
  connectKeys(app);
  await app.openSample();
}

start().catch((error) => {
  setState('failed', 'The texfft commands and window do the same work without a browser.');
  showProblem('This page cannot run here', error);
});
