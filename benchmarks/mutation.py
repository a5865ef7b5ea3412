"""The mutation run: how many planted faults a core's vectors catch. Usage: mutation.py [CORE...]"""

import sys

from curvescope.workbench import core, vectors
from curvescope.workbench.evidence import mutate

if __name__ == "__main__":
    for subject in map(core, sys.argv[1:] or ["fourq"]):
        files = [vectors.make(command.operation, count=4) for command in subject.design.commands]
        print(mutate(subject, files), flush=True)
