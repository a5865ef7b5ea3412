"""Running notebooks on the Sage kernel."""

import re

import nbformat
from nbclient import NotebookClient


def notebook(*sources):
    """A notebook of these code cells, for the Sage kernel."""
    kernel = {"name": "sagemath", "display_name": "SageMath", "language": "sage"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def exercises(lesson):
    """(answer cell, check cell, solution's code) for each exercise.

    An exercise is four cells: its "### Exercise" text, the answer, the check, the folded solution.
    """
    found = []
    for index, cell in enumerate(lesson.cells):
        if cell.cell_type == "markdown" and re.search(r"^### Exercise", cell.source, re.MULTILINE):
            answer, check, solution = lesson.cells[index + 1 : index + 4]
            assert solution.source.startswith("<details>"), (
                f"{cell.source[:40]}: no folded solution"
            )
            found.append((answer, check, re.search(r"```\w*\n(.*?)```", solution.source, re.S)[1]))
    return found


def execute(lesson, folder):
    resources = {"metadata": {"path": str(folder)}}
    return NotebookClient(lesson, timeout=900, startup_timeout=300, resources=resources).execute()


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)
