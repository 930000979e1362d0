"""The tests import the package from PYTHONPATH, which Meson points into its build folder."""


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error")
    config.addinivalue_line("filterwarnings", "ignore:texfft is running in software")
