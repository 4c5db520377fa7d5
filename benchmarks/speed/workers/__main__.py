"""python -m benchmarks.speed.workers MODULE.FUNCTION REQUEST RESULT"""

import json
import sys
from importlib import import_module
from pathlib import Path

job, request, result = sys.argv[1:]
module, function = job.split(".")
work = getattr(import_module(f"{__package__}.{module}"), function)
Path(result).write_text(json.dumps(work(**json.loads(Path(request).read_text()))))
