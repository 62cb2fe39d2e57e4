"""When Dreadfield was imported. A file that has changed since may not be the code that is running."""

import time

NANOSECONDS = time.time_ns()
