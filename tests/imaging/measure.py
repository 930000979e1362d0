"""Prints the figures of docs/imaging.md. Run it with `ninja -C build imaging-quality`."""
import numpy as np
from scipy import ndimage
from skimage import restoration

from harness import Driver, asset, best_blur, blur, psnr, to_bytes, wave
from patterns import (SPOTS, bayer, cosine, diffused, dot_gain, halftone, jpeg, overprint, page,
                      random_text, ruled, thresholded)
from test_convolve import GAUSSIAN, STREAK
from test_register import Masked, crop
from test_stripes import offsets, sky

CAMERA, CAT = asset('camera'), asset('chelsea')
SEED = 303  # No threshold of descreening was set on the pictures that this gives.


def stripes(gpu):
    recipes = {'stripes': [{'direction': 'horizontal'}]}, {'version': 2, 'destripe': 'horizontal'}
    for name, truth, step in (('camera', CAMERA, 0.04), ('cat', CAT[..., 1], 0.04),
                              ('stars', sky(), 30)):
        rows = offsets(1, len(truth))
        for kind, striped in ('offsets', truth + step * rows), ('gains', truth * (1 + 0.08 * rows)):
            print(f'{name} with {kind}: the error left by stripes, and by destripe:',
                  *(f'{(gpu.filter(striped, recipe) - truth).std() / (striped - truth).std():.2f}'
                    for recipe in recipes))


def descreening(gpu):
    one = CAMERA + wave(CAMERA.shape, 0.1234, 0.0567, 0.1)
    lines = (np.arange(512) % 4 == 0)[:, None] - 0.25
    for name, degraded, truth in (
            ('one wave', one, CAMERA),
            ('one wave, clipped to 8 bits', to_bytes(one) / 255, CAMERA),
            ('a slow wave', CAMERA + wave(CAMERA.shape, 0.0213, 0.0102, 0.1), CAMERA),
            ('added scan lines', CAMERA - 0.2 * lines, CAMERA),
            ('multiplied scan lines', CAMERA * (1 - 0.4 * lines), CAMERA),
            ('grey halftone', halftone(CAMERA, 5.3, [45]), CAMERA),
            ('colour halftone', halftone(CAT, 5, [15, 75, 0]), CAT)):
        print(f'{name}: best blur {best_blur(degraded, truth):.1f} dB,',
              f'descreen {psnr(gpu.descreen(degraded), truth):.1f} dB')


def crops(random, count):
    pictures = CAMERA, CAT, asset('astronaut'), CAT.mean(2), asset('astronaut').mean(2)
    for index in range(count):
        picture = pictures[index % len(pictures)]
        top, left = random.integers(np.array(picture.shape[:2]) - (299, 359))
        yield picture[top:top + 300, left:left + 360]


def random_print(truth, random):
    period, angle = np.exp(random.uniform(np.log(3), np.log(10))), random.uniform(0, 90)
    options = dict(softness=random.uniform(0, 1), spot=random.choice(list(SPOTS)))
    if truth.ndim == 3 and random.random() < 0.5:
        scan = overprint(truth, period, angle, **options)
    else:
        scan = halftone(truth, period, angle + np.array([15, 75, 0]), noise=0, **options)
    scan = to_bytes(scan + random.normal(0, random.uniform(0, 0.04), scan.shape)) / 255
    return jpeg(scan, int(random.integers(75, 96))) if random.random() < 0.3 else scan


def random_waves(truth, random):
    waves = 0
    for _ in range(random.integers(1, 4)):
        f, angle = np.exp(random.uniform(np.log(0.025), np.log(0.48))), random.uniform(0, np.pi)
        waves += wave(truth.shape, f * np.cos(angle), f * np.sin(angle),
                      random.uniform(0.04, 0.2), random.uniform(0, 2 * np.pi))
    return (truth.T + waves.T).T


def random_dither(truth, random):
    return bayer(truth, random.choice([4, 8, 16]), random.choice([2, 2, 3, 4]))


def random_bands(truth, random):
    """Their frequency drifts by up to a third from the middle to a side."""
    y, x = np.indices(truth.shape[:2]) / 180 - 1
    f, angle = np.exp(random.uniform(np.log(0.04), np.log(0.25))), random.uniform(0, np.pi)
    bend = random.uniform(-1, 1, 3) / 9
    phase = x * np.cos(angle) + y * np.sin(angle) + np.dot(np.dstack([x * x, x * y, y * y]), bend)
    bands = random.uniform(0.04, 0.1) * cosine(180 * f * phase).T
    return (truth.T + bands * (2 * truth.T if random.random() < 0.5 else 1)).T


def random_grid(truth, random):
    lines = ruled(truth.shape[:2], random.uniform(12, 40), random.uniform(1, 2),
                  random.choice([0, random.uniform(0, 90)]))
    opacity = random.uniform(0.2, 1) * lines.T
    return to_bytes(truth + (opacity * (random.integers(2) - truth.T)).T) / 255


def pages(gpu):
    random, gains, texts = np.random.default_rng(SEED + 1), [], []
    for truth in crops(random, 20):
        top, left = random.integers(0, (300, 240))
        scan, clean, written = page((600, 600), [(top, left, truth, random_print(truth, random))],
                                    12, int(random.integers(12, 30)))
        result, place = gpu.descreen(scan), np.s_[top:top + 300, left:left + 360]
        best = max(psnr(blur(scan, sigma)[place], clean[place]) for sigma in np.arange(0.4, 4, 0.2))
        gains.append(psnr(result[place], clean[place]) - best)
        texts.append(min(psnr(result[written], clean[written]), 99))
    print(f'20 random pages: median gain {np.median(gains):.1f} dB, least {min(gains):.1f} dB,',
          f'{np.sum(np.array(gains) < 1)} under 1 dB; text: least {min(texts):.1f} dB,',
          f'{np.sum(np.array(texts) < 40)} under 40 dB, {texts.count(99)} untouched')


def clean_text(gpu):
    scans = map(random_text, range(SEED, SEED + 200))
    changed = sum(np.any(gpu.descreen(scan, dtype='uint8') != scan) for scan in scans)
    print(f'200 random pages of text alone: {changed} changed')


def report(name, gains, wanted):
    print(f'{len(gains)} random {name}: median gain {np.median(gains):.1f} dB,',
          f'least {min(gains):.1f} dB, {np.sum(np.array(gains) < wanted)} under {wanted} dB')


def sweeps(gpu):
    for name, count, wanted, degrade in (
            ('halftones', 60, 1, random_print), ('waves', 30, 15, random_waves),
            ('dithers', 20, 0, random_dither), ('bands', 20, 10, random_bands),
            ('grids', 20, 10, random_grid),
            ('clipped waves', 20, 15, lambda *both: to_bytes(random_waves(*both)) / 255)):
        random, gains = np.random.default_rng(SEED), []
        for truth in crops(random, count):
            degraded = degrade(truth, random)
            gains.append(psnr(gpu.descreen(degraded), truth) - best_blur(degraded, truth))
        report(name, gains, wanted)


def grain(gpu):
    def scanned(truth):
        return thresholded(truth, random.uniform(1.6, 3), random.uniform(0, 90),
                           random.uniform(0.4, 0.8))
    for name, degrade in ('scans in two levels', scanned), ('diffused', lambda t: (diffused(t), t)):
        random, gains = np.random.default_rng(SEED), []
        for picture in crops(random, 20):
            degraded, truth = degrade(np.atleast_3d(picture).mean(2))
            gains.append(psnr(gpu.descreen(degraded), truth) - best_blur(degraded, truth))
        report(name, gains, 0)


def distorted_tones(gpu):
    printed = dot_gain(CAMERA)
    scan = halftone(printed, 4, [30])
    result = gpu.descreen(scan)
    for name, truth in ('photograph', CAMERA), ('tones as printed', printed):
        print(f'dot gain, against the {name}: best blur {best_blur(scan, truth):.1f} dB,',
              f'descreen {psnr(result, truth):.1f} dB')
    print(f'dot gain: the tones as printed score {psnr(printed, CAMERA):.1f} dB')


def deconvolution(gpu):
    part = np.s_[100:356, 150:406]
    for name, psf in ('Gaussian', GAUSSIAN), ('streak', STREAK):
        blurred = to_bytes(ndimage.convolve(CAMERA, psf)[part]) / 255
        results = (blurred, restoration.wiener(blurred, psf, 1e-3),
                   gpu.call('wiener', blurred, psf, balance=1e-3),
                   restoration.richardson_lucy(blurred, psf, 30),
                   gpu.call('lucy', blurred, psf, iterations=30))
        print(f'{name}: blurred, Wiener (scikit-image, texfft), Lucy (scikit-image, texfft):',
              *(f'{psnr(result, CAMERA[part]):.1f}' for result in results))


def registration(gpu):
    for sigma in 0, 2, 6:
        scene = blur(CAMERA, sigma)
        errors = [abs(gpu.register(to_bytes(crop(scene)), to_bytes(crop(scene, *shift))) - shift)
                  for shift in np.random.default_rng(1).uniform(-25, 25, (10, 2))]
        print(f'register, blur {sigma}: largest error {np.max(errors):.4f} px')
    dead = np.random.default_rng(3).random(Masked.DISC.shape) < 0.3
    for name, seen in ('a disc', Masked.DISC), ('30% missing', ~dead):
        def frame(*shift):
            return np.where(seen, to_bytes(crop(CAMERA, *shift)), np.nan)
        errors = [abs(gpu.register(frame(), frame(*shift)) - shift)
                  for shift in np.random.default_rng(1).uniform(-25, 25, (10, 2))]
        print(f'register, {name}: largest error {np.max(errors):.4f} px')


if __name__ == '__main__':
    driver = Driver()
    for part in (stripes, descreening, sweeps, pages, clean_text, grain, distorted_tones,
                 deconvolution, registration):
        part(driver)
    driver.close()
