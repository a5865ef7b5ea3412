import nbformat
import pytest

from curvescope.workbench import course
from support.lessons import execute, exercises, printed

each_lesson = pytest.mark.parametrize("path", course.lessons(), ids=lambda path: path.stem)


@each_lesson
def test_is_committed_for_sage_without_outputs(path):
    lesson = nbformat.read(path, as_version=4)
    nbformat.validate(lesson)
    assert lesson.metadata.kernelspec.name == "sagemath"
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in lesson.cells)


@each_lesson
@pytest.mark.lesson
def test_runs_unanswered_and_with_its_solutions(path, tmp_path):
    lesson = nbformat.read(path, as_version=4)
    tasks = exercises(lesson)
    assert tasks
    solved = []
    for _, check, solution in tasks:
        pair = [nbformat.v4.new_code_cell(source) for source in (solution, check.source)]
        position = lesson.cells.index(check) + 1
        lesson.cells[position:position] = pair
        solved.append(pair[1])
    execute(lesson, tmp_path)
    assert all("Not answered yet" in printed(check) for _, check, _ in tasks)
    assert all("Correct" in printed(check) and "Not ans" not in printed(check) for check in solved)
    outputs = [output for cell in lesson.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
