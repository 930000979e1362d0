"""A recipe's `destripe`, judged by the error that is left as a share of the stripes' own."""
import numpy as np
from scipy import ndimage

from harness import Case, asset, to_bytes

HEIGHT, WIDTH = 300, 512
CAMERA = asset('camera')[60:60 + HEIGHT]


def offsets(seed, count=HEIGHT):
    return np.random.default_rng(seed).standard_normal((count, 1))


def sky():
    """Stars of every brightness, up to ten thousand times the noise."""
    random = np.random.default_rng(5)
    stars = np.zeros((HEIGHT, WIDTH))
    stars[random.integers(HEIGHT, size=200), random.integers(WIDTH, size=200)] = \
        10 ** random.uniform(2, 6, 200)
    return ndimage.gaussian_filter(stars, 1.5) + random.normal(200, 7, stars.shape)


class Stripes(Case):
    def destripe(self, picture, direction='horizontal', **options):
        return self.gpu.filter(picture, {'version': 2, 'destripe': direction}, **options)

    def assertLeaves(self, share, striped, truth, direction='horizontal'):
        left = (self.destripe(striped, direction) - truth).std() / (striped - truth).std()
        self.assertLessEqual(left, share)

    def test_offsets_go_from_a_photograph_and_from_stars(self):
        self.assertLeaves(0.25, CAMERA + 0.04 * offsets(1), CAMERA)
        self.assertLeaves(0.25, sky() + 30 * offsets(2), sky())

    def test_columns_and_both(self):
        self.assertLeaves(0.25, (sky() + 30 * offsets(2)).T, sky().T, 'vertical')
        self.assertLeaves(0.25, sky() + 30 * (offsets(2) + offsets(3, WIDTH).T), sky(), 'both')

    def test_gains_go(self):
        self.assertLeaves(0.3, CAMERA * (1 + 0.08 * offsets(1)), CAMERA)

    def test_stripes_may_change_along_their_length(self):
        x = np.linspace(0, 1, WIDTH)
        self.assertLeaves(0.35, sky() + 30 * (x * offsets(1) + (1 - x) * offsets(2)), sky())

    def test_alternate_rows_and_lone_bad_ones(self):
        self.assertLeaves(0.1, sky() + 30 * (-1) ** np.arange(HEIGHT)[:, None], sky())
        self.assertLeaves(0.02, sky() + 500 * (offsets(1) > 2), sky())

    def test_none_are_added(self):
        y, x = np.mgrid[:HEIGHT, :WIDTH]
        horizon = np.where(y < 140, 0.8, 0.2) + 0.0005 * y + 0.0002 * x
        on_black = np.where(np.hypot(y - 100, x - 200) < 60, CAMERA, 0)
        self.assertClose(self.destripe(sky()), sky(), 2)
        self.assertClose(self.destripe(horizon), horizon, 0.01)
        self.assertClose(self.destripe(on_black), on_black, 1e-5)

    def test_a_clipped_area_stays_even(self):
        truth = CAMERA.copy()
        truth[50:150, 100:250] = 2
        result = self.destripe(to_bytes(truth + 0.04 * offsets(1)), dtype='uint8')
        self.assertClose(result[50:150, 100:250], 255, 0)

    def test_missing_samples_have_no_say(self):
        striped = sky() + 30 * offsets(2)
        striped[100:200, :400] = np.nan
        self.assertLessEqual((self.destripe(striped) - sky())[:, 400:].std(), 0.25 * 30)

    def test_any_shape(self):
        for shape in (1, 1), (2, 5), (3, 1), (4, 2), (9, 3000):
            picture = np.random.default_rng(1).random(shape)
            result = self.destripe(picture, 'both')
            self.assertLessEqual(result.std(), picture.std() + 1e-6)
