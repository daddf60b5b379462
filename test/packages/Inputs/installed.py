import sys
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pipewright

package = Path(pipewright.__file__).resolve().parent
assert package.is_relative_to(Path(sys.prefix).resolve())
assert (package / "py.typed").exists()
assert version("pipewright") == pipewright.__version__

softmax = Path(sys.prefix, "share/pipewright/examples/softmax.pto")
result = pipewright.run(softmax, [np.ones((8, 256), np.float32), None, 8], sync="auto")
np.testing.assert_array_equal(result["y"], np.full((8, 256), 1 / 256))
