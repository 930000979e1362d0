"""Version 1 recipes keep their results. recipe-v1-results.npz holds a picture, and what release
0.1.0 made of it with each recipe below. Never change that file."""
import json
from pathlib import Path

import numpy as np

from harness import EDGES, Case

HERE = Path(__file__).parent
EVERY_KEY = json.loads((HERE / 'recipe-v1.json').read_text())
WAVE = {'fx': 0.0731, 'fy': 0.1, 'radius': 0, 'steady': True}
RECIPES = {
    **{edge: {**EVERY_KEY, 'edge': edge} for edge in EDGES},
    'stripes': {'stripes': [{'direction': 'horizontal'}]},
    'steady': {'notches': [WAVE]},
    'smoothing': {'notches': [{**WAVE, 'radius': 0.02}],
                  'smoothing': {'level': 0.05, 'spacing': 2}},
}


class Version1(Case):
    def test_results_differ_only_by_rounding(self):
        with np.load(HERE / 'recipe-v1-results.npz') as stored:
            for name, recipe in RECIPES.items():
                with self.subTest(name):
                    self.assertClose(self.gpu.filter(stored['picture'], recipe), stored[name], 5e-6)

    def test_counts_give_the_same_picture(self):
        with np.load(HERE / 'recipe-v1-results.npz') as stored:
            counts = stored['picture'].astype(np.uint16) * 257
            result = self.gpu.filter(counts, RECIPES['smoothing'], meaning={'counts': True})
            self.assertClose(result / 65535, stored['smoothing'], 5e-6)
