// Pictures in, and files out. The browser decodes, turns upright and converts to sRGB.

import {createContext} from './runtime.js';

export async function decode(blob) {
  try {
    return await createImageBitmap(blob, {premultiplyAlpha: 'none'});
  } catch (error) {
    if (/\.json$/i.test(blob.name)) {
      throw new Error('it is not a picture. A recipe opens in texfft-view and in texfft filter');
    }
    throw new Error('it is not a picture that this browser can read, or it is damaged. PNG, JPEG ' +
      'and WebP open here; TIFF, FITS and .npy need texfft-view or texfft filter');
  }
}

/** Its RGBA bytes. They pass through a texture, since a 2D canvas would premultiply them. */
export function pixelsOf(bitmap) {
  const {width, height} = bitmap;
  const gl = createContext();
  try {
    const side = gl.getParameter(gl.MAX_TEXTURE_SIZE);
    if (Math.max(width, height) > side) {
      throw new Error(`it has ${width} × ${height} pixels, and this browser's textures end at ` +
        `${side} a side. texfft filter takes any size`);
    }
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap);
    gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
    const pixels = new Uint8Array(4 * width * height);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    if (gl.getError() !== gl.NO_ERROR) {
      throw new Error(`there is not enough graphics memory for ${width} × ${height} pixels`);
    }
    return pixels;
  } finally {
    bitmap.close();
    gl.getExtension('WEBGL_lose_context').loseContext();
  }
}

export function download(name, type, content) {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([content], {type}));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
