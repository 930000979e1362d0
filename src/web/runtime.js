// Joins a WebAssembly build of the library to a WebGL 2 context, which may be the page's own.

/** A refusal by the library, or a browser that cannot run it. */
export class TexfftError extends Error {
  constructor(message) {
    super(message);
    this.name = 'TexfftError';
  }
}

/** A context on a canvas that is not in the page. */
export function createContext() {
  const canvas = self.document ? document.createElement('canvas') : new OffscreenCanvas(1, 1);
  const gl = canvas.getContext('webgl2', {antialias: false, depth: false});
  if (!gl) {
    throw new TexfftError('this browser has no WebGL 2, or has it switched off');
  }
  return gl;
}

/** Switches on what the library needs. A restored context needs it again. */
export function enableFloatTargets(gl) {
  if (gl.isContextLost()) {
    throw new TexfftError('the WebGL context is lost');
  }
  if (!gl.getExtension('EXT_color_buffer_float')) {
    throw new TexfftError(
      'this browser cannot draw into float textures (it lacks EXT_color_buffer_float)');
  }
}

// C knows an object by its index in one of Emscripten's tables, which hold only what C made.
function tableFor(GL, object) {
  const tables = [
    [WebGLTexture, GL.textures], [WebGLBuffer, GL.buffers], [WebGLFramebuffer, GL.framebuffers],
    [WebGLRenderbuffer, GL.renderbuffers], [WebGLProgram, GL.programs], [WebGLSampler, GL.samplers],
    [WebGLVertexArrayObject, GL.vaos], [WebGLTransformFeedback, GL.transformFeedbacks],
  ];
  const found = tables.find(([type]) => object instanceof type);
  return found && found[1];
}

/** One instance of a build, with its own memory, on one context. */
export class Runtime {
  /** `instantiate` is the default export of the JavaScript that Emscripten wrote. */
  static async start(instantiate, gl) {
    if (!(self.WebGL2RenderingContext && gl instanceof WebGL2RenderingContext)) {
      throw new TexfftError('texfft needs a WebGL 2 context');
    }
    enableFloatTargets(gl);
    return new Runtime(await instantiate(), gl);
  }

  constructor(module, gl) {
    this.module = module;
    this.gl = gl;
    this.lent = new Map();
    this.spareNames = [];

    // The library saves the page's bindings and restores them, so those objects need names too.
    // Emscripten gets a stand-in for the context, which names them and takes its own properties.
    const standIn = {};
    for (const key in gl) {
      if (typeof gl[key] === 'function') {
        standIn[key] = gl[key].bind(gl);
      }
    }
    standIn.getParameter = (parameter) => {
      const value = gl.getParameter(parameter);
      return typeof value === 'object' && tableFor(module.GL, value) ? {name: this.name(value)} :
        value;
    };
    const attributes = {majorVersion: 2, enableExtensionsByDefault: false};
    module.GL.makeContextCurrent(module.GL.registerContext(standIn, attributes));
  }

  /** C's name for a WebGL object, until the end of the next call. */
  name(object) {
    const {GL} = this.module;
    const table = tableFor(GL, object);
    if (table[object.name] === object) {
      return object.name;
    }
    if (!this.lent.has(object)) {
      const name = this.spareNames.pop() || GL.getNewId(table);
      table[name] = object;
      this.lent.set(object, name);
    }
    return this.lent.get(object);
  }

  /** Calls a C function. Strings are passed as UTF-8, and booleans as 0 or 1. */
  call(name, ...values) {
    const types = values.map((value) => (typeof value === 'string' ? 'string' : 'number'));
    try {
      return this.module.ccall(name, 'number', types, values);
    } finally {
      for (const [object, lentName] of this.lent) {
        tableFor(this.module.GL, object)[lentName] = null;
        this.spareNames.push(lentName);
      }
      this.lent.clear();
    }
  }

  /** Calls a function that returns a status, and throws its error. */
  check(name, ...values) {
    if (this.call(name, ...values) !== 0) {
      this.fail();
    }
  }

  /** Calls a function that returns a pointer, and throws its error if that is null. */
  make(name, ...values) {
    return this.call(name, ...values) >>> 0 || this.fail();
  }

  /** Calls a function that returns a string, which stays C's. */
  text(name, ...values) {
    return this.module.UTF8ToString(this.make(name, ...values));
  }

  fail() {
    throw new TexfftError(this.module.UTF8ToString(this.call('texfft_last_error')));
  }

  /** Memory of the build's own, for `free`. */
  allocate(bytes) {
    const pointer = this.call('malloc', bytes) >>> 0;
    if (!pointer) {
      throw new TexfftError(`there is not enough memory for ${bytes} bytes`);
    }
    return pointer;
  }

  /** A view that is valid until the next call, which may move the memory. */
  view(Type, pointer, length) {
    return new Type(this.module.HEAPU8.buffer, pointer, length);
  }
}
