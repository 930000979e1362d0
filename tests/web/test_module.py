"""The JavaScript module's transforms against NumPy and SciPy, and its manners in a page."""
import pathlib
import re
import unittest

import numpy as np
import scipy.fft

from browser import BrowserCase

BOUND = 5e-7  # Relative L2 errors, as on the desktop.
PRIME_BOUND = 1e-6
random = np.random.default_rng(1)


def real(*shape):
    return random.standard_normal(shape).astype(np.float32).astype(float)


def complex_values(*shape):
    return real(*shape) + 1j * real(*shape)


def floats(array):
    return np.ascontiguousarray(array).view(float).ravel().tolist()


class Module(BrowserCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.browser.get(f"{cls.origin}/texfft.js")  # Any document of that origin will do.

    def setUp(self):
        self.run_script("""
            self.texfft = await import('/texfft.js');
            self.gl = document.createElement('canvas').getContext('webgl2');
            self.fft = await texfft.createTexfft(gl);
        """)
        self.addCleanup(self.run_script,
                        "fft.destroy(); gl.getExtension('WEBGL_lose_context').loseContext();")

    def assert_close(self, got, wanted, bound=BOUND):
        wanted = np.array(floats(wanted))
        self.assertEqual(len(got), len(wanted))
        self.assertLess(np.linalg.norm(got - wanted) / np.linalg.norm(wanted), bound)

    def transform(self, array, **options):
        return self.run_script("return [...fft.transform(new Float32Array(values), options)];",
                               values=floats(array), options=options)

    def test_complex_arrays(self):
        for shape, bound in [((1024,), BOUND), ((30, 56), BOUND), ((4, 6, 10), BOUND),
                             ((251,), PRIME_BOUND)]:
            with self.subTest(shape=shape):
                x = complex_values(*shape)
                self.assert_close(self.transform(x, size=shape), np.fft.fftn(x), bound)
        x = complex_values(3, 64)
        self.assert_close(self.transform(x, size=64, batch=3, kind="inverse", norm="ortho"),
                          np.fft.ifft(x, norm="ortho"))

    def test_real_arrays(self):
        for shape in [(24, 40), (9, 15)]:
            with self.subTest(shape=shape):
                x = real(*shape)
                spectrum = np.fft.rfft2(x)
                self.assert_close(self.transform(x, size=shape, kind="real-to-complex"), spectrum)
                self.assert_close(self.transform(spectrum, size=shape, kind="complex-to-real"), x)
        self.assert_close(self.transform(x, size=shape, kind="dct2"), scipy.fft.dctn(x))
        self.assert_close(self.transform(x, size=shape, kind="dst4"), scipy.fft.dstn(x, 4))

    def test_the_interpolated_method_needs_no_good_sine(self):
        x = complex_values(64, 256)
        self.assert_close(self.transform(x, size=x.shape, schedule="classic", switchStage=[0, 0]),
                          np.fft.fft2(x), PRIME_BOUND)

    def test_a_convolution_of_bytes(self):
        picture, kernel = random.integers(0, 256, (12, 20)), real(12, 20)
        got = self.run_script("""
            const size = [12, 20];
            const spectrum =
              fft.transform(new Float32Array(kernel), {size, kind: 'real-to-complex'});
            const plan = fft.plan({size, kind: 'real-convolution'});
            return [...plan.convolve(new Uint8Array(picture), spectrum)];
        """, picture=picture.ravel().tolist(), kernel=floats(kernel))
        self.assert_close(got, np.fft.irfft2(np.fft.rfft2(picture) * np.fft.rfft2(kernel)))

    def test_in_place_and_strided(self):
        x = complex_values(16)
        in_place, strided = self.run_script("""
            const array = new Float32Array(values);
            const output = new Float32Array(64).fill(7);
            fft.plan({size: 16, output: {stride: [2]}}).execute(array, output);
            fft.plan({size: 16, inPlace: true}).execute(array);
            return [[...array], [...output]];
        """, values=floats(x))
        self.assert_close(in_place, np.fft.fft(x))
        self.assert_close(np.reshape(strided, (16, 4))[:, :2].ravel(), np.fft.fft(x))
        np.testing.assert_array_equal(np.reshape(strided, (16, 4))[:, 2:], 7)

    def test_the_pages_own_textures_buffers_and_state(self):
        picture = random.integers(0, 256, (12, 20, 4))
        got = self.run_script("""
            const texture = (format, width, pixels) => {
              const made = gl.createTexture();
              gl.bindTexture(gl.TEXTURE_2D, made);
              gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, 12);
              if (pixels) {
                gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, 12,
                                 gl.RGBA, gl.UNSIGNED_BYTE, pixels);
              }
              return made;
            };
            const input = texture(gl.RGBA8, 20, new Uint8Array(picture));
            const spectrum = texture(gl.RG32F, 11);
            const buffer = gl.createBuffer();
            gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
            gl.bufferData(gl.PIXEL_PACK_BUFFER, 4 * 12 * 20, gl.STREAM_READ);

            // A renderer in the middle of its frame.
            const program = gl.createProgram();
            for (const type of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
              const shader = gl.createShader(type);
              gl.shaderSource(shader, 'void main() {}');
              gl.compileShader(shader);
              gl.attachShader(program, shader);
            }
            gl.linkProgram(program);
            gl.useProgram(program);
            gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer());
            gl.bindVertexArray(gl.createVertexArray());
            gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.createBuffer());
            gl.bindSampler(0, gl.createSampler());
            [gl.BLEND, gl.SCISSOR_TEST, gl.CULL_FACE].forEach((mode) => gl.enable(mode));
            gl.blendFunc(gl.ONE, gl.ONE);
            gl.scissor(1, 1, 2, 2);
            gl.viewport(3, 4, 5, 6);
            gl.colorMask(false, true, false, true);
            gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true);
            gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 99);
            const names = [
              'CURRENT_PROGRAM', 'DRAW_FRAMEBUFFER_BINDING', 'READ_FRAMEBUFFER_BINDING',
              'VERTEX_ARRAY_BINDING', 'PIXEL_PACK_BUFFER_BINDING', 'PIXEL_UNPACK_BUFFER_BINDING',
              'SAMPLER_BINDING', 'TEXTURE_BINDING_2D', 'ACTIVE_TEXTURE', 'BLEND', 'SCISSOR_TEST',
              'CULL_FACE', 'VIEWPORT', 'COLOR_WRITEMASK', 'UNPACK_FLIP_Y_WEBGL',
              'UNPACK_ROW_LENGTH'];
            const state = () => names.map((name) => gl.getParameter(gl[name]))
              .map((value) => (value && value.length ? value.join() : value));
            const before = state();

            const size = [12, 20];
            const onTexture = {storage: 'texture'};
            fft.plan({size, kind: 'real-to-complex', input: {...onTexture, format: 'rgba8'},
                      output: onTexture}).execute(input, spectrum);
            const red =
              fft.plan({size, kind: 'complex-to-real', input: onTexture}).execute(spectrum);
            fft.plan({size, kind: 'dct2', output: {storage: 'buffer'}}).execute(red, buffer);
            const changed = state().flatMap((value, i) => (value === before[i] ? [] : names[i]));

            const cosines = new Float32Array(12 * 20);
            gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, cosines);
            gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
            const texels = new Float32Array(4 * 12 * 11);
            gl.framebufferTexture2D(
              gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, spectrum, 0);
            gl.readPixels(0, 0, 11, 12, gl.RGBA, gl.FLOAT, texels);
            return {changed, error: gl.getError(), texels: [...texels], red: [...red],
                    cosines: [...cosines], marked: Object.keys(input)};
        """, picture=picture.ravel().tolist())
        red = picture[..., 0] / 255
        self.assertEqual((got["changed"], got["error"], got["marked"]), ([], 0, []))
        self.assert_close(np.reshape(got["texels"], (-1, 4))[:, :2].ravel(), np.fft.rfft2(red))
        self.assert_close(got["red"], red)
        self.assert_close(got["cosines"], scipy.fft.dctn(red))

    def test_a_wrong_call_is_named(self):
        for call, cause in [
                ("fft.plan({})", "needs a size"),
                ("fft.plan({size: [8], knid: 'inverse'})", "no option 'knid'"),
                ("fft.plan({size: [8], kind: 'backward'})", "kind must be one of 'forward', "),
                ("fft.plan({size: [8.5]})", "size takes whole numbers"),
                ("fft.plan({size: [2, 2, 2, 2]})", "size takes at most 3"),
                ("fft.plan({size: [8], input: {format: 'r8'}})", "format"),
                ("fft.transform(new Float32Array(8), {size: 8})", "has 8 numbers.*needs 16"),
                ("fft.transform([1, 2], {size: 1})", "must be a typed array"),
                ("fft.transform(new BigInt64Array(2), {size: 1})", "holds BigInts"),
                ("fft.plan({size: 8, input: 'texture'})", "input takes a layout"),
                ("fft.plan({size: 8, output: null})", "output takes a layout"),
                ("const lost = new OffscreenCanvas(1, 1).getContext('webgl2');"
                 "lost.getExtension('WEBGL_lose_context').loseContext();"
                 "await texfft.createTexfft(lost)", "context is lost"),
                ("fft.plan({size: 8, input: {storage: 'texture'}}).execute(gl.createBuffer())",
                 "must be a WebGLTexture"),
                ("const p = fft.plan({size: 1}); p.destroy(); p.execute(new Float32Array(2))",
                 "destroyed"),
                ("await texfft.createTexfft({})", "needs a WebGL 2 context")]:
            with self.subTest(call=call):
                message = self.run_script(f"""
                    try {{ {call}; }} catch (error) {{
                      return error instanceof texfft.TexfftError && error.message;
                    }}""")
                self.assertRegex(message or "", cause)

    def test_the_manuals_program(self):
        manual = (pathlib.Path(__file__).parents[2] / "docs/web.md").read_text()
        program = re.search(r"```js\nimport .*?\n(.*?)```", manual, re.DOTALL).group(1)
        printed = self.run_script(f"""
            const {{createTexfft}} = texfft;
            const printed = [];
            const console = {{log: (text) => printed.push(text)}};
            {program}
            return printed;""")
        self.assertEqual(printed, ["bin 7 holds 0.500"])


if __name__ == "__main__":
    unittest.main()
