"""Runs texfft-verify, and fails unless it ran on the driver that the first argument describes.

Mesa falls back to llvmpipe without a word, and such a run would prove nothing.
"""

import re
import subprocess
import sys

driver, *command = sys.argv[1:]
done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
print(done.stdout)
if not re.search(driver, done.stdout.partition("\n")[0]):
    sys.exit(f"The verifier did not run on {driver}.")
sys.exit(done.returncode)
