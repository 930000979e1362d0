// texfft for JavaScript: Fourier transforms of typed arrays, and of a page's own WebGL 2 textures
// and buffers. docs/web.md is the manual.

import instantiate from './texfft-core.js';
import {Runtime, TexfftError, createContext} from './runtime.js';

export {TexfftError};

const ROLES = ['input', 'output', 'kernel']; // As web_role.

// WebGL's own two settings would flip or premultiply what the library uploads.
function withPlainUploads(gl, work) {
  const set = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL]
    .filter((setting) => gl.getParameter(setting));
  set.forEach((setting) => gl.pixelStorei(setting, false));
  try {
    return work();
  } finally {
    set.forEach((setting) => gl.pixelStorei(setting, true));
  }
}

function describe(runtime, desc, options, prefix = '') {
  for (const [name, value] of Object.entries(options)) {
    if (!prefix && ROLES.includes(name) && value !== undefined) {
      if (!value || typeof value !== 'object') {
        throw new TexfftError(`${name} takes a layout, such as {storage: 'texture'}`);
      }
      describe(runtime, desc, value, `${name}.`);
    } else if (value !== undefined) {
      [value].flat().forEach((item, index) => {
        const word = typeof item === 'string' ? item : 0;
        runtime.check('web_desc_set', desc, prefix + name, index, word, Number(item));
      });
    }
  }
}

/** One transform, compiled for its sizes and ready to run. */
class Plan {
  constructor(owner, options) {
    const {runtime} = owner;
    if (!options || options.size === undefined) {
      throw new TexfftError('a plan needs a size, such as {size: [height, width]}');
    }
    this.owner = owner;
    this.runtime = runtime;
    this.inPlace = Boolean(options.inPlace);
    this.desc = runtime.make('web_desc_create');
    try {
      describe(runtime, this.desc, {...options, rank: [options.size].flat().length});
      this.plan = withPlainUploads(runtime.gl,
        () => runtime.make('web_plan_create', owner.context, this.desc));
    } catch (error) {
      runtime.call('free', this.desc);
      throw error;
    }
    this.operands = ROLES.map((role, index) => ({
      role,
      storage: (options[role] && options[role].storage) || 'array',
      length: runtime.call('web_plan_bytes', this.plan, index) / Float32Array.BYTES_PER_ELEMENT,
      pointer: 0,
    }));

    /** The least number of floats in each array or buffer. */
    [this.inputLength, this.outputLength, this.kernelLength] =
      this.operands.map((operand) => operand.length);
    /** For people: a line for each pass. */
    this.description = runtime.text('web_plan_description', this.plan);
  }

  /** Transforms `input` into `output`, and returns that. An output array may be left out. */
  execute(input, output) {
    return this.run(input, output);
  }

  /** The same for a convolution, with its kernel's spectrum. */
  convolve(input, kernel, output) {
    if (!kernel) {
      throw new TexfftError('a convolution needs a kernel');
    }
    return this.run(input, output, kernel);
  }

  destroy() {
    if (this.owner.plans.delete(this)) {
      this.runtime.call('texfft_plan_destroy', this.plan);
      this.runtime.call('free', this.desc);
      this.operands.forEach((operand) => this.runtime.call('free', operand.pointer));
    }
  }

  run(input, given, kernel) {
    if (!this.owner.plans.has(this)) {
      throw new TexfftError('this plan has been destroyed');
    }
    const {runtime} = this;
    const toArray = this.operands[1].storage === 'array';
    const output = given || (this.inPlace ? input : toArray && new Float32Array(this.outputLength));
    if (this.inPlace && output !== input) {
      throw new TexfftError('in place, the output must be the input');
    }
    const values = kernel ? [input, output, kernel] : [input, output];
    values.forEach((value, index) => checkOperand(this.operands[index], value));

    // Arrays go first, because a name lasts only until the next call.
    const operands =
      values.map((_, index) => this.operands[this.inPlace && index === 1 ? 0 : index]);
    const pointers = operands.map(
      (operand, index) => operand.storage === 'array' && this.copyIn(operand, values[index]));
    const [from, to, by = 0] = values.map((value, index) => pointers[index] || runtime.name(value));
    withPlainUploads(runtime.gl,
      () => runtime.check('web_execute', this.plan, this.desc, from, to, by));
    if (toArray) {
      output.set(runtime.view(Float32Array, to, this.outputLength));
    }
    return output;
  }

  // An output is copied in too, since a strided one keeps what lies between its values.
  copyIn(operand, array) {
    const length = this.inPlace && operand.role === 'input' ?
      Math.max(this.inputLength, this.outputLength) : operand.length;
    operand.pointer = operand.pointer ||
      this.runtime.allocate(length * Float32Array.BYTES_PER_ELEMENT);
    this.runtime.view(Float32Array, operand.pointer, length).set(array.subarray(0, length));
    return operand.pointer;
  }
}

function checkOperand({role, storage, length}, value) {
  if (storage !== 'array') {
    const Type = storage === 'buffer' ? WebGLBuffer : WebGLTexture;
    if (!(value instanceof Type)) {
      throw new TexfftError(`the ${role} must be a ${Type.name}, as the plan says`);
    }
    return;
  }
  const isResult = role === 'output';
  if (!ArrayBuffer.isView(value) || (isResult && !(value instanceof Float32Array))) {
    throw new TexfftError(`the ${role} must be a ${isResult ? 'Float32Array' : 'typed array'}, ` +
      `unless the plan says ${role}: {storage: 'texture'} or 'buffer'`);
  }
  if (typeof value[0] === 'bigint') {
    throw new TexfftError(`the ${role} holds BigInts, and must hold numbers`);
  }
  if (!(value.length >= length)) {
    throw new TexfftError(`the ${role} has ${value.length} numbers, but the plan needs ${length}`);
  }
}

/** The library on one WebGL 2 context. */
class Texfft {
  constructor(runtime) {
    this.runtime = runtime;
    this.plans = new Set();
    this.context = withPlainUploads(runtime.gl, () => runtime.make('web_context_create'));
    this.gl = runtime.gl;
    this.version = runtime.text('texfft_version');
  }

  /** Compiles a transform. The options are texfft_plan_desc's fields, in camel case. */
  plan(options) {
    if (!this.context) {
      throw new TexfftError('this texfft has been destroyed');
    }
    const plan = new Plan(this, options);
    this.plans.add(plan);
    return plan;
  }

  /** Plans, transforms one array into a new one, and forgets the plan. */
  transform(input, options) {
    const plan = this.plan(options);
    try {
      return plan.execute(input);
    } finally {
      plan.destroy();
    }
  }

  /** Frees every plan, and all that the library made in the context. */
  destroy() {
    this.plans.forEach((plan) => plan.destroy());
    this.runtime.call('texfft_context_destroy', this.context);
    this.context = 0;
  }
}

/** Attaches to `gl`, whose state is left as it was, or else to a context of its own. */
export async function createTexfft(gl = createContext()) {
  return new Texfft(await Runtime.start(instantiate, gl));
}
