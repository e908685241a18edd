"""The example notebook, in a real kernel. Its last cell asserts its conclusions."""

import os

import nbformat
from jupyter_client import AsyncKernelManager
from nbclient import NotebookClient

from tests.helpers import ROOT


def printed(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return "".join(output.text for output in outputs if output.output_type == "stream")


def test_the_notebook_runs_and_prints_what_it_shows(tmp_path):
    notebook = nbformat.read(ROOT / "docs/one-flipped-cell.ipynb", as_version=4)
    stored = printed(notebook)
    notebook.cells.append(nbformat.v4.new_code_cell("lifesim.survey(size=8, soups=9, workers=1)"))
    kernel = AsyncKernelManager(transport="ipc" if os.name == "posix" else "tcp")
    kernel.connection_file = str(tmp_path / "kernel.json")
    client = NotebookClient(notebook, kernel, resources={"metadata": {"path": tmp_path}})
    client.execute(cleanup_kc=True)

    slow_start = "Matplotlib is building the font cache; this may take a moment.\n"
    assert printed(notebook).replace(slow_start, "") == stored
    shown = [
        output.data
        for cell in notebook.cells
        for output in cell.get("outputs", [])
        if "data" in output
    ]
    run, _, survey = (data["text/html"] for data in shown if "text/html" in data)
    assert "data:image/gif" in run and "data:image/svg" in run and "9 soups" in survey
